import { Check } from 'lucide-react'
import type { ReactNode } from 'react'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import { ButtonLink } from '@/ui/button'
import { classes } from '@/ui/classes'
import { Section } from '@/ui/page'

type Progress = Record<'machine' | 'provider' | 'agent' | 'message', boolean>

const STEPS: { id: keyof Progress; title: string; about: string; memberAbout?: string; href: string }[] = [
  {
    id: 'machine',
    title: 'Add a machine',
    about: 'Agents run on your own machines, each in a sandbox.',
    memberAbout: 'Add one of your own, or ask a teammate to share theirs.',
    href: paths.addMachine,
  },
  {
    id: 'provider',
    title: 'Add a provider',
    about: 'An API key or a local model. The practice script needs neither.',
    memberAbout: 'Ask an admin to share one, or add a model server that runs on your machine.',
    href: paths.addProvider,
  },
  {
    id: 'agent',
    title: 'Create an agent',
    about: 'Give it a name, a model and a folder to work in.',
    href: paths.newAgent,
  },
  {
    id: 'message',
    title: 'Send a first message',
    about: 'It asks before it runs a command or changes a file.',
    href: paths.newThread(),
  },
]

export function FirstRunGuide({ progress }: { progress: Progress }): ReactNode {
  const isAdmin = useCan()('provider.manage')
  const next = STEPS.find(({ id }) => !progress[id])
  if (!next) return null
  return (
    <Section
      title="Get started"
      about={`${STEPS.filter(({ id }) => progress[id]).length} of ${STEPS.length} steps done.${isAdmin || progress.agent ? '' : ' If a teammate shares an agent with you, you can skip to the last.'}`}
    >
      <ol className="divide-y card">
        {STEPS.map(({ id, title, about, memberAbout, href }, index) => (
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
              <p className="text-muted">{(!isAdmin && memberAbout) || about}</p>
            </div>
            {progress[id] && <span className="text-good max-sm:sr-only">Done</span>}
            {id === next.id && (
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
