import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import type { Permission } from '@/client/views'
import { ButtonLink } from '@/ui/button'
import { classes } from '@/ui/classes'
import { Section } from '@/ui/page'

export type Progress = Record<'machine' | 'provider' | 'agent' | 'message', boolean>

const STEPS: { id: keyof Progress; title: string; about: string; href: string; needs: Permission }[] = [
  {
    id: 'machine',
    title: 'Add a machine',
    about: 'Agents run on your own machines, each in a sandbox.',
    href: paths.addMachine,
    needs: 'node.manage',
  },
  {
    id: 'provider',
    title: 'Add a provider',
    about: 'An API key or a local model. The practice script needs neither.',
    href: paths.addProvider,
    needs: 'provider.manage',
  },
  {
    id: 'agent',
    title: 'Create an agent',
    about: 'Give it a name, a model and a folder to work in.',
    href: paths.newAgent,
    needs: 'agent.configure',
  },
  {
    id: 'message',
    title: 'Send a first message',
    about: 'It asks before it runs a command or changes a file.',
    href: paths.newThread(),
    needs: 'agent.talk',
  },
]

export function FirstRunGuide({ progress }: { progress: Progress }): ReactNode {
  const can = useCan()
  const next = STEPS.find(({ id }) => !progress[id])
  if (!next) return null
  return (
    <Section
      title="Get started"
      about={`${STEPS.filter(({ id }) => progress[id]).length} of ${STEPS.length} steps done.`}
    >
      <ol className="divide-y card">
        {STEPS.map(({ id, title, about, href, needs }, index) => (
          <li key={id} className="flex flex-wrap items-center gap-3 px-4 py-3">
            <span
              className={classes(
                'grid size-6 place-items-center rounded-full border text-xs font-medium',
                progress[id] ? 'border-good/30 bg-good-soft text-good' : 'border-edge text-muted',
              )}
            >
              {progress[id] ? <Check aria-hidden className="size-3.5" /> : index + 1}
            </span>
            <div className="min-w-0 flex-1 basis-48">
              <p className="font-medium">{title}</p>
              <p className="text-muted">{about}</p>
            </div>
            {progress[id] && <span className="text-good max-sm:sr-only">Done</span>}
            {id === next.id && can(needs) && (
              <ButtonLink variant="primary" href={href} className="max-sm:ml-9">
                {title}
              </ButtonLink>
            )}
          </li>
        ))}
      </ol>
    </Section>
  )
}
