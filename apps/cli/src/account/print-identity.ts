import type { Outputs, Server } from '../api/client'
import { printResult } from '../terminal/output'

export function identityText({ user, team, token }: Outputs['account']['me']): string {
  const role = team ? `${team.role} of team ${team.name}` : 'in no team'
  return `${user.email}, ${role}${token ? `, with the API token "${token.name}" of scope ${token.scope}` : ''}`
}

export async function printIdentity({ api, url }: Server): Promise<void> {
  const me = await api.account.me.query()
  printResult({ url, ...me }, `Signed in to ${url} as ${identityText(me)}.`)
}
