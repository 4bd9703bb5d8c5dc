import { getSession } from 'next-auth/react'
import { api } from '@/client/api'
import { switchTeam } from './switch-team'
import type { Invited } from './views'

/** The token waits here while its holder signs in, so that it is in no address that a server sees. */
const TOKEN = 'paddock.invitation'
const TEAM = 'paddock.invitation-team'

export interface OpenInvitation extends Invited {
  token: string
  signedInAs: string | null
}

export function forgetInvitation(): void {
  sessionStorage.removeItem(TOKEN)
  sessionStorage.removeItem(TEAM)
}

/** The invitation in the address, or else the one that this tab left to sign in. Null once it leaves the page. */
export async function openInvitation(fragment: string): Promise<OpenInvitation | null> {
  const token = fragment || (sessionStorage.getItem(TOKEN) ?? '')
  // The API would answer a stranger by sending them to the sign-in page.
  const signedInAs = (await getSession())?.user?.email ?? null
  try {
    const invited = await api.invitation.describe.mutate({ token })
    sessionStorage.setItem(TOKEN, token)
    sessionStorage.setItem(TEAM, invited.team)
    return { ...invited, token, signedInAs }
  } catch (error) {
    // A newcomer's first single sign-on accepts their invitations, so they come back to a used one.
    const teams = signedInAs && !fragment ? await api.teams.list.query() : []
    const joined = teams.find(({ name }) => name === sessionStorage.getItem(TEAM))
    if (!joined) throw error
    forgetInvitation()
    await switchTeam(joined.id)
    return null
  }
}
