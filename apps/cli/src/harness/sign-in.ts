import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { PaddockError, messageOf } from '@paddock/contracts/errors'
import { connect } from '../api/client'
import { stopOnSignal } from '../launch/stop-signal'
import { note, printResult } from '../terminal/output'
import { visible } from '../terminal/visible'
import { POLL_MS } from './install-harness'

const WARNING =
  'The credential will lie in the harness’s home on the node, inside the sandbox, where the agent and whoever may talk to it ' +
  'can read it. Its calls do not pass through Paddock: no budget holds them, and no usage is recorded.\n'

/** Shows what the harness's own sign-in prints, and passes it what is typed. */
export async function runSignIn(agent: string, action: 'sign-in' | 'sign-out'): Promise<void> {
  const { signIn } = (await connect()).api.harnesses
  await signIn.start.mutate({ agent, action })
  if (action === 'sign-in') note(WARNING)

  const { signal } = stopOnSignal()
  let typed = Promise.resolve()
  let reader: ReturnType<typeof createInterface> | undefined
  const pass = (line: string): void => {
    typed = typed
      .then(() => signIn.answer.mutate({ agent, line }))
      .catch((error: unknown) => note(messageOf(error)))
  }
  try {
    for (let shown = ''; !signal.aborted; await sleep(POLL_MS)) {
      const { state, output } = (await signIn.read.query({ agent })) ?? { state: 'failed', output: shown }
      process.stderr.write(visible(output.startsWith(shown) ? output.slice(shown.length) : output))
      shown = output
      // Once it has spoken, so that a piped line is not sent before there is a program to take it.
      if (output) reader ??= createInterface({ input: process.stdin }).on('line', pass)
      const signedIn = action === 'sign-in'
      if (state === 'succeeded')
        return printResult(
          { agent, signedIn },
          `\nThe harness of ${agent} is signed ${signedIn ? 'in' : 'out'}.`,
        )
      if (state === 'failed')
        throw new PaddockError('conflict', `The ${action} did not succeed. What it printed is above.`)
    }
    await signIn.cancel.mutate({ agent })
    throw new PaddockError('conflict', 'Cancelled.')
  } finally {
    reader?.close()
  }
}
