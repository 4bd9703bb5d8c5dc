import type { CheckResult, CheckRun } from '@paddock/contracts/harness'
import { useQuery } from '@tanstack/react-query'
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { trpc } from '@/client/api'
import { Loaded } from '@/client/loaded'
import { ProblemCallout } from '@/client/problem-callout'
import { IconButton, Spinner } from '@/ui/button'
import { Checklist, type ChecklistItem } from '@/ui/checklist'
import { Log } from '@/ui/log'

const POLL_MS = 700

interface Props {
  name: string
  node: string
  onClose: () => void
}

export function CheckResults({ name, node, onClose }: Props): ReactNode {
  const run = useQuery(
    trpc.harnesses.lastCheck.queryOptions(
      { name, node },
      // Not cached: an earlier run's results would pass for this one's.
      { gcTime: 0, refetchInterval: ({ state }) => (state.data?.running ? POLL_MS : false) },
    ),
  )
  return (
    <div className="relative grid grid-cols-1 gap-3 card p-3">
      <div className="pr-8">
        <h3 className="font-medium">Conformance check</h3>
        <p className="text-xs text-muted">In real sandboxes, on a scripted model. It calls no provider.</p>
      </div>
      <Loaded query={run}>
        {(data) =>
          data ? (
            <Run run={data} />
          ) : (
            <p className="text-muted">The node has not run this check since it last started.</p>
          )
        }
      </Loaded>
      <IconButton icon={X} label="Hide the check" onClick={onClose} className="absolute top-2 right-2" />
    </div>
  )
}

function toItem({ title, outcome, detail }: CheckResult): ChecklistItem {
  const note = <p className="text-xs whitespace-pre-line text-muted wrap-anywhere">{detail}</p>
  return {
    text: title,
    state: outcome === 'passed' ? 'done' : outcome,
    detail: detail && (outcome === 'failed' ? <Log>{detail}</Log> : note),
  }
}

function Run({ run: { running, results, problem } }: { run: CheckRun }): ReactNode {
  const counts = (['passed', 'failed', 'skipped'] as const)
    .map((outcome) => `${results.filter((result) => result.outcome === outcome).length} ${outcome}`)
    .join(', ')
  return (
    <>
      {results.length > 0 && <Checklist label="Results of the check" items={results.map(toItem)} />}
      {problem ? (
        <ProblemCallout tone="bad" problem={problem} />
      ) : (
        <output className="flex items-center gap-2 font-medium">
          {running && <Spinner />}
          {running ? 'Checking…' : `${counts}.`}
        </output>
      )}
    </>
  )
}
