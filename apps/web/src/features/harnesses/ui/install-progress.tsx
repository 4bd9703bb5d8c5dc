import type { InstallState } from '@paddock/contracts/harness'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { ProblemCallout } from '@/client/problem-callout'
import { useAction } from '@/client/use-action'
import { Button } from '@/ui/button'
import { Checklist, type ChecklistItem } from '@/ui/checklist'
import { Fold } from '@/ui/fold'
import { Log } from '@/ui/log'
import { TimeLeft } from '@/ui/time'

interface ButtonProps {
  name: string
  /** The one that the team has. */
  version: string
  node: string
  install: InstallState | null
}

/** Absent while there is nothing to install. */
export function InstallButton({ name, version, node, install }: ButtonProps): ReactNode {
  const start = useAction(() => api.harnesses.install.mutate({ name, node }))
  if (install?.state === 'installing' || (install?.state === 'installed' && install.version === version))
    return null
  const isRetry = install?.state === 'failed' && install.wanted === version
  return (
    <Button small busy={start.isPending} onClick={() => start.mutate()}>
      {isRetry ? 'Try again' : install ? `Install ${version}` : 'Install'}
    </Button>
  )
}

/** The steps and log of an install that is running or has failed. */
export function InstallProgress({ install }: { install: InstallState }): ReactNode {
  const { state, version, steps, done, problem, retryAt } = install
  if (state === 'installed') return null
  const log = install.log.trim()
  const current = state === 'failed' ? 'failed' : 'running'
  const items = steps.map((text, index): ChecklistItem => ({
    text,
    state: index < done ? 'done' : index === done ? current : 'pending',
  }))
  return (
    <>
      {items.length > 0 && <Checklist label="Steps of the install" items={items} />}
      {!problem && log && <Log>{log}</Log>}
      {problem && <ProblemCallout tone={version ? 'warn' : 'bad'} problem={problem} />}
      {problem && !problem.cause.includes(log) && (
        <Fold className="-mx-2 -my-1 text-muted" summary="More of the log">
          <Log>{log}</Log>
        </Fold>
      )}
      {retryAt && (
        <p className="text-muted">
          The node tries again by itself in <TimeLeft until={retryAt} />.
        </p>
      )}
    </>
  )
}
