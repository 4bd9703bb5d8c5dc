import type { Role } from '@paddock/db/client'

export interface MemberActor {
  kind: 'member'
  id: string
  name: string
  role: Role
  address: string
}

export interface NodeActor {
  kind: 'node'
  id: string
  name: string
}

/** A job, or someone at the server's own console. */
export interface SystemActor {
  kind: 'system'
  name: string
}

/** Nothing touches a team's rows without one. */
export type Actor = MemberActor | NodeActor | SystemActor

/** A person, known by one of their sign-ins. */
export interface Caller {
  sessionId: string
  address: string
  user: { id: string; name: string; email: string }
  /** Null for someone who is no longer in the team that they signed in to. */
  team: { id: string; name: string; role: Role } | null
}
