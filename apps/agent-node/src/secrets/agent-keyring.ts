import type { Server } from '../link/server-http'
import type { NodePaths } from '../paths'
import type { ResolvedAgent } from '../reconcile/resolve-agent'
import type { Outbox } from '../store/outbox'
import { type Keyring, openKeyring } from './keyring'
import { releaseSecrets } from './release-secrets'

/** A keyring whose values come from the node's server, and whose uses go back to it. */
export function openAgentKeyring(
  { paths, server, outbox }: { paths: NodePaths; server: Server; outbox: Outbox },
  startedFor: ResolvedAgent,
  live: { agent: () => ResolvedAgent; turnId: () => string | undefined },
  signal: AbortSignal,
): Promise<Keyring> {
  const { plan, spec } = startedFor
  const { agentId } = plan
  return openKeyring(
    {
      paths,
      turnId: live.turnId,
      current: () => ({ spec: live.agent().spec, secrets: live.agent().desired.secrets }),
      release: (until) => releaseSecrets(server, agentId, until),
      logUse: (use) => outbox.append({ kind: 'secret_use', agentId, use }),
    },
    { plan, spec },
    signal,
  )
}
