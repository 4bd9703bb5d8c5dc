import { hostname } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { PaddockError } from '@paddock/contracts/errors'
import { note } from '../terminal/output'
import { readSecret } from '../terminal/read-input'
import { type Server, serverAt } from './client'
import { outlastRestart } from './outlast-restart'

const POLL_MS = 1000

async function inBrowser({ api }: Server, label: string): Promise<string> {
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

/** Returns a new token: for a password if there is an email, and else for an answer in the browser. */
export async function signIn(url: string, email: string | undefined): Promise<string> {
  const server = serverAt({ url })
  if ((await server.api.setup.status.query()).needsOwner) {
    throw new PaddockError(
      'conflict',
      `${url} has no owner yet. Open the link that it printed when it started.`,
    )
  }
  const label = `CLI on ${hostname()}`.slice(0, 120)
  if (email === undefined) return inBrowser(server, label)
  const password = await readSecret('password')
  return (await server.api.account.signIn.mutate({ email, password, label })).token
}
