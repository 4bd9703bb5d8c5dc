import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { freePort } from '@paddock/plugin-kit/free-port'
import { type Endpoint, postOnceProved } from './prove-endpoint'

const POLL_MS = 20

/** Starts the harness, and waits until it listens, proves itself and refuses a wrong key. The shim ends with it. */
export async function startEndpoint([program = '', ...args]: string[]): Promise<Endpoint> {
  const endpoint = { port: await freePort(), key: randomBytes(32).toString('hex') }
  const env = {
    ...process.env,
    PADDOCK_ENDPOINT_PORT: String(endpoint.port),
    PADDOCK_ENDPOINT_KEY: endpoint.key,
  }
  // Its stdout is not the shim's, which carries ACP.
  spawn(program, args, { env, stdio: ['ignore', 2, 2] })
    .on('exit', (code) => process.exit(code ?? 1))
    .on('error', ({ message }) => {
      process.stderr.write(`${message}\n`)
      process.exit(127)
    })

  for (;;) {
    const reply = await postOnceProved(endpoint, { bearer: 'not-the-key', body: { messages: [] } }).catch(
      (error: unknown) => {
        const { code } = error as NodeJS.ErrnoException
        if (code === 'ECONNRESET') throw new Error('The endpoint hung up on a wrong key. It must answer 401.')
        if (code !== 'ECONNREFUSED') throw error
      },
    )
    reply?.destroy()
    if (reply?.statusCode === 401 || reply?.statusCode === 403) return endpoint
    if (reply)
      throw new Error(
        `The endpoint answered a wrong key with status ${reply.statusCode}. It must answer 401.`,
      )
    await sleep(POLL_MS)
  }
}
