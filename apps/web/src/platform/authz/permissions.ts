import type { Role } from '@paddock/db/client'

const EVERYONE: readonly Role[] = ['owner', 'admin', 'member', 'viewer']
const DOERS: readonly Role[] = ['owner', 'admin', 'member']
const ADMINS: readonly Role[] = ['owner', 'admin']

/** Who may do what in a team. Every procedure and route names one of these. */
export const PERMISSIONS = {
  'team.read': { roles: EVERYONE, does: 'see the team' },
  'node.read': { roles: EVERYONE, does: 'see nodes' },
  'node.manage': { roles: DOERS, does: 'add and revoke nodes' },
  'provider.read': { roles: EVERYONE, does: 'see providers' },
  'provider.manage': { roles: ADMINS, does: 'add, test, change and remove providers' },
  'agent.read': { roles: EVERYONE, does: 'see agents and their threads' },
  'agent.talk': { roles: DOERS, does: 'send messages, stop turns and read an agent’s files' },
  'agent.approve': { roles: DOERS, does: 'answer approvals' },
  'agent.configure': {
    roles: DOERS,
    does: 'create and change agents, their files and their standing approvals',
  },
  'usage.read': { roles: EVERYONE, does: 'see usage' },
  'audit.read': { roles: ADMINS, does: 'read the audit log' },
} as const

export type Permission = keyof typeof PERMISSIONS

export function permissionsOf(role: Role): Permission[] {
  return (Object.keys(PERMISSIONS) as Permission[]).filter((name) => PERMISSIONS[name].roles.includes(role))
}
