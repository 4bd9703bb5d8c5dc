import { TEAM_HEADER } from '@paddock/contracts/access'

let shown: string | undefined

export function setShownTeam(id: string | undefined): void {
  shown = id
}

/** For whatever changes something. Another tab may have switched teams while this one's socket was down. */
export function teamHeader(): Record<string, string> {
  return shown ? { [TEAM_HEADER]: shown } : {}
}
