import type { Scope, Transaction } from './scope'

export function teamChannel(teamId: string): string {
  return `team:${teamId}`
}

/**
 * Tells the team's open dashboards what to read again, once the change is committed. A topic is the path
 * of an API router or of one query: `agents`, `agents.network`.
 */
export function announce(scope: Pick<Scope, 'bus' | 'teamId'> | Transaction, ...topics: string[]): void {
  const publish = (): void => scope.bus.publish(teamChannel(scope.teamId), topics)
  if ('afterCommit' in scope) scope.afterCommit(publish)
  else publish()
}
