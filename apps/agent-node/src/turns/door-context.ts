import type { Server } from '../link/server-http'
import type { ResolvedAgent } from '../reconcile/resolve-agent'
import type { Root } from '../snapshot/walk-path'
import type { Turn } from './turn'

/** What a sandbox's doors know. Each sandbox has its own, so a call's thread is never the caller's claim. */
export interface DoorContext {
  server: Server
  /** Made for this sandbox, and good nowhere else. */
  token: string
  /** The latest: network rules and the model change under a sandbox that stays awake. */
  agent: () => ResolvedAgent
  turn: () => Turn | null
  /** Where the files that the sandbox sees in the agent's folder really are. */
  root: () => Promise<Root>
}
