import { formatBytes } from '@paddock/contracts/limits'
import Link from 'next/link'
import type { ReactNode } from 'react'
import { api } from '@/client/api'
import { paths } from '@/client/paths'
import { useCan } from '@/client/signed-in'
import type { NodeView } from '@/client/views'
import { Callout } from '@/ui/callout'
import { ConfirmButton } from '@/ui/confirm'
import { plural } from '@/ui/format'
import { Fact } from '@/ui/page'
import { Status } from '@/ui/status'
import { Ago } from '@/ui/time'
import { NodeLends } from './node-lends'
import { nodeProblem } from './node-problem'

const UNKNOWN = <span className="text-muted">Not reported</span>

function TwoLines({ first, second }: { first: ReactNode; second: string }): ReactNode {
  return (
    <>
      {first}
      <span className="block text-xs text-muted">{second}</span>
    </>
  )
}

export function NodeCard({ node }: { node: NodeView }): ReactNode {
  const { name, status, lastSeenAt, agents } = node
  const problem = nodeProblem(node)
  return (
    <section aria-label={`Node ${name}`} className="card">
      <div className="flex min-h-12 flex-wrap items-center gap-x-3 border-b px-4 py-2">
        <h2 className="text-base font-semibold wrap-anywhere">{name}</h2>
        {status === 'online' ? <Status tone="good">Online</Status> : <Status tone="warn">Offline</Status>}
        <span className="flex-1 text-muted">
          {status === 'offline' && lastSeenAt && (
            <>
              last seen <Ago at={lastSeenAt} />
            </>
          )}
        </span>
        {useCan()('node.manage') && (
          <ConfirmButton
            verb="Revoke"
            title={`Revoke ${name}?`}
            onConfirm={() => api.nodes.revoke.mutate({ name })}
          >
            The machine is cut off at once, and needs a new token to join again. Its files stay on it.
            {agents.length > 0 &&
              ` These agents stop working until they are given another node: ${agents.join(', ')}.`}
          </ConfirmButton>
        )}
      </div>
      <div className="grid grid-cols-1 gap-4 p-4">
        {problem && (
          <Callout tone="warn" title={problem.cause} command={problem.command}>
            {problem.cure}
          </Callout>
        )}
        <NodeFacts node={node} />
      </div>
      {node.lends && <NodeLends lends={node.lends} toolchainsFound={node.toolchainsFound} />}
    </section>
  )
}

function NodeFacts({ node: { system, load, sandbox, version, agents } }: { node: NodeView }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-4 lg:grid-cols-[3fr_3fr_2fr_2fr_2fr]">
      <Fact label="System">
        {system ? (
          <TwoLines
            first={system.os}
            second={`${system.arch} · ${plural(system.cpus, 'CPU')} · ${formatBytes(system.memoryBytes)}`}
          />
        ) : (
          UNKNOWN
        )}
      </Fact>
      <Fact label="Load">
        {load ? (
          <TwoLines
            first={`${load.cpu.toFixed(2)} · ${formatBytes(load.freeMemoryBytes)} free`}
            second={`${plural(load.runningTurns, 'turn')} running · ${plural(load.awakeThreads, 'thread')} awake`}
          />
        ) : (
          UNKNOWN
        )}
      </Fact>
      <Fact label="Sandbox">
        {sandbox ? (
          <TwoLines
            first={sandbox.problem ? <Status tone="bad">Broken</Status> : <Status tone="good">Works</Status>}
            second={sandbox.backend}
          />
        ) : (
          UNKNOWN
        )}
      </Fact>
      <Fact label="Version">
        {version && system ? <TwoLines first={version} second={`Node.js ${system.runtime}`} /> : UNKNOWN}
      </Fact>
      <Fact label="Agents">
        <span className="flex flex-wrap gap-x-3">
          {agents.length === 0 && <span className="text-muted">None</span>}
          {agents.map((agent) => (
            <Link key={agent} href={paths.agent(agent)} className="link">
              {agent}
            </Link>
          ))}
        </span>
      </Fact>
    </dl>
  )
}
