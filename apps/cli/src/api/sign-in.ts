import { hostname } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { PaddockError } from '@paddock/contracts/errors'
import { secretAnswer } from '../terminal/answers'
import { note } from '../terminal/output'
import { type Server, serverAt } from './client'
import { failureOf } from './failure'
import { outlastRestart } from './outlast-restart'

const POLL_MS = 1000

const label = `CLI on ${hostname()}`.slice(0, 120)

async function inBrowser({ api }: Server): Promise<string> {
  const { deviceCode, userCode, url } = await api.account.device.start.mutate({ label })
  note(
    `Open this link, and check that it shows the code ${userCode}:\n  ${url}\nWaiting for your answer there.`,
  )
  // The server ends this with an error once the code has expired.
  for (;;) {
    await sleep(POLL_MS)
    const { token } = await outlastRestart(() => api.account.device.collect.mutate({ deviceCode }))
    if (token) return token
  }
}

/** Asks for a code if the account has two-factor sign-in. */
export async function signInWithPassword({ api }: Server, email: string, password: string): Promise<string> {
  try {
    return (await api.account.signIn.mutate({ email, password, label })).token
  } catch (error) {
    const { CODE_NEEDED } = await import('@paddock/contracts/access')
    if (failureOf(error)?.message !== CODE_NEEDED) throw error
  }
  const code = await secretAnswer('two-factor code or recovery code')
  return (await api.account.signIn.mutate({ email, password, code, label })).token
}

/** Returns a new token: for a password if there is an email, and else for an answer in the browser. */
export async function signIn(url: string, email: string | undefined): Promise<string> {
  const server = serverAt({ url })
  if ((await server.api.setup.status.query()).needsOwner) {
    throw new PaddockError(
      'conflict',
      `${url} has no owner yet. Open the link that it printed when it started.`,
    )
  }
  if (email === undefined) return inBrowser(server)
  return signInWithPassword(server, email, await secretAnswer('password'))
}
