import { PaddockError } from '@paddock/contracts/errors'
import { printIdentity } from '../account/print-identity'
import { type Server, serverAt } from '../api/client'
import { knownTarget, saveCredentials } from '../api/credentials'
import { failureOf } from '../api/failure'
import { signInWithPassword } from '../api/sign-in'
import { makeHome } from '../machine/home'
import { answer, linkAnswer, newPassword } from '../terminal/answers'
import { note } from '../terminal/output'

/** The sign-in in use, if it is for the link's server, which may be known here by another address. */
async function signedInAt(publicUrl: string): Promise<Server | undefined> {
  const { url, token } = await knownTarget()
  if (!url || !token) return undefined
  const server = serverAt({ url, token })
  try {
    const me = await server.api.account.me.query()
    return [url, me.server.publicUrl].includes(publicUrl) ? server : undefined
  } catch (error) {
    if (url !== publicUrl || failureOf(error)?.code === 'unauthenticated') return undefined
    throw error
  }
}

async function register(anyone: Server, token: string, givenName: string | undefined): Promise<Server> {
  const { api, url } = anyone
  if (!(await api.sso.methods.query()).passwords) {
    throw new PaddockError(
      'forbidden',
      `This server has passwords turned off. Open the link in a browser, then run \`paddock login ${url}\`.`,
    )
  }
  await makeHome()
  const name = givenName ?? (await answer('name that your team will see'))
  const password = await newPassword()
  const { email } = await api.invitation.register.mutate({ token, name, password })
  const credentials = { url, token: await signInWithPassword(anyone, email, password) }
  await saveCredentials(credentials)
  return serverAt(credentials)
}

export async function joinTeam({ name }: { name?: string }): Promise<void> {
  const { url, token } = await linkAnswer('invitation link')
  const signedIn = await signedInAt(url)
  const anyone = serverAt({ url: signedIn?.url ?? url })
  const { invitedBy, email, team, role, hasAccount } = await anyone.api.invitation.describe.mutate({ token })
  note(`${invitedBy} invited ${email} to team ${team} at ${url}, as ${role}.`)

  if (signedIn) {
    await signedIn.api.invitation.accept.mutate({ token })
    return printIdentity(signedIn)
  }
  if (hasAccount) {
    throw new PaddockError(
      'unauthenticated',
      `${email} has an account. Sign in, then run this again:\n  paddock login ${url}`,
    )
  }
  await printIdentity(await register(anyone, token, name))
}
