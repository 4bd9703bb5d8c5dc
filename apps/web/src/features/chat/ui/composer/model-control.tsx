import type { Effort } from '@paddock/contracts/model'
import { useQuery } from '@tanstack/react-query'
import { Command } from 'cmdk'
import { Check, ChevronDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { trpc } from '@/client/api'
import type { AgentView } from '@/client/views'
import { classes } from '@/ui/classes'
import { PICK_INPUT, PICK_ITEM } from '@/ui/picker'
import { Segmented } from '@/ui/segmented'
import type { ModelChoice } from './use-model-choice'

const LEVELS: Record<Effort, string> = { low: 'Low', medium: 'Medium', high: 'High' }

export function ModelControl({ agent, choice }: { agent: AgentView; choice: ModelChoice }): ReactNode {
  const [open, setOpen] = useState(false)
  const model = choice.model ?? agent.model
  const effort = choice.effort ?? agent.effort
  function pickModel(name: string): void {
    choice.choose({ model: name === agent.model ? null : name })
    setOpen(false)
  }
  function pickEffort(level: string): void {
    choice.choose({ effort: level in LEVELS && level !== agent.effort ? (level as Effort) : null })
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className="relative flex h-7 min-w-0 items-center gap-1 rounded-md px-2 text-xs text-muted hover:bg-hover hover:text-ink">
        <span className="sr-only">Model and effort: </span>
        <span className="truncate">{model}</span>
        {effort && <span className="whitespace-nowrap"> · {effort}</span>}
        <ChevronDown aria-hidden className="size-3.5 shrink-0" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Model and effort"
          side="top"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-40 w-80 max-w-[calc(100vw-1rem)] card shadow-lg"
        >
          <Models agent={agent} current={model} onPick={pickModel} />
          <div className="grid gap-1.5 border-t p-3">
            <p className="text-xs text-muted">Effort: how hard the model thinks</p>
            <Segmented<string>
              label="Effort"
              value={effort ?? 'default'}
              options={agent.effort ? LEVELS : { default: 'Default', ...LEVELS }}
              onChange={pickEffort}
            />
            <p className="text-xs text-muted">Both hold for this thread, from its next turn.</p>
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}

interface ModelsProps {
  agent: AgentView
  current: string
  onPick: (name: string) => void
}

/** Mounted only while the list is open, so that reading a thread asks nothing of its provider. */
function Models({ agent, current, onPick }: ModelsProps): ReactNode {
  const [search, setSearch] = useState('')
  const mayPickAny = agent.access.rights.includes('configure')
  const listed = useQuery(
    trpc.providers.models.queryOptions(
      { name: agent.provider },
      { enabled: mayPickAny && !agent.subscription, staleTime: 60_000 },
    ),
  )
  const others = (mayPickAny && listed.data?.map(({ id }) => id)) || []
  const typed = search.trim()
  const known = [...new Set([agent.model, ...agent.modelChoices, current, ...others])]
  const names = known.filter((name) => name.toLowerCase().includes(typed.toLowerCase()))
  if (mayPickAny && typed && !known.includes(typed)) names.push(typed)

  let note = mayPickAny ? '' : 'Whoever configures the agent can offer others.'
  if (mayPickAny && listed.isFetching) note = 'Asking the provider for its models…'
  else if (mayPickAny && listed.error) note = 'The provider gave no list. Type any name.'
  return (
    <Command label="Model" shouldFilter={false} defaultValue={current}>
      <Command.Input
        value={search}
        onValueChange={setSearch}
        placeholder={mayPickAny ? 'Search, or type any model' : 'Search'}
        className={PICK_INPUT}
      />
      <Command.List className="max-h-[min(14rem,30dvh)] overflow-y-auto p-1">
        {names.map((name) => (
          <Command.Item key={name} value={name} onSelect={() => onPick(name)} className={PICK_ITEM}>
            <Check aria-hidden className={classes('size-3.5 shrink-0', name !== current && 'invisible')} />
            <span className="min-w-0 flex-1 truncate">{name}</span>
            <span className="text-xs text-muted">
              {name === agent.model && 'default'}
              {!known.includes(name) && 'as typed'}
            </span>
          </Command.Item>
        ))}
      </Command.List>
      {note && <p className="px-3 pb-2 text-xs text-muted">{note}</p>}
    </Command>
  )
}
