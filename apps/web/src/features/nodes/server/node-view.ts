import type { NodeReport } from '@paddock/contracts/protocol/desired-state'
import type { Hello } from '@paddock/contracts/protocol/handshake'
import type { Load } from '@paddock/contracts/protocol/live'
import { fromJson } from '@/platform/db/json'
import type { Scope } from '@/platform/scope'

export type MachineReport = Pick<NodeReport, 'sandbox' | 'lends' | 'toolchainsFound'>

/** What a node has never said is null. */
export interface NodeView {
  id: string
  name: string
  status: 'online' | 'offline'
  lastSeenAt: string | null
  version: string | null
  system: Hello['system'] | null
  load: Load | null
  sandbox: MachineReport['sandbox'] | null
  lends: MachineReport['lends'] | null
  toolchainsFound: string[]
  agents: string[]
}

export function loadKey(nodeId: string): string {
  return `load:${nodeId}`
}

export async function listNodes({ db, bus }: Scope): Promise<NodeView[]> {
  const nodes = await db.node.findMany({
    orderBy: { name: 'asc' },
    include: { agents: { select: { name: true } } },
  })
  const loads = await bus.recall(nodes.map(({ id }) => loadKey(id)))
  return nodes.map((node, index) => {
    const hello = fromJson<Hello | null>(node.hello)
    const report = fromJson<MachineReport | null>(node.report)
    return {
      id: node.id,
      name: node.name,
      status: node.online ? 'online' : 'offline',
      lastSeenAt: node.lastSeenAt?.toISOString() ?? null,
      version: hello?.version ?? null,
      system: hello?.system ?? null,
      load: (node.online && (loads[index] as Load | undefined)) || null,
      sandbox: report?.sandbox ?? null,
      lends: report?.lends ?? null,
      toolchainsFound: report?.toolchainsFound ?? [],
      agents: node.agents.map(({ name }) => name).toSorted(),
    }
  })
}
