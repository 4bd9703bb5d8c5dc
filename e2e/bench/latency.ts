import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { ThreadEvent } from '@paddock/contracts/thread-events'
import { ask, socketClient } from '../support/api'
import { MODEL_KEY, MODEL_NAME } from '../support/model'
import { descendantsOf } from '../support/processes'
import type { Stack } from '../support/stack'
import { waitFor } from '../support/wait'
import { type Result, compare } from './measure'

const ROUNDS = 15
const LONG_REPLY = `say ${'A steady stream of words. '.repeat(40)}`

/** A client that is already watching a thread, as an open dashboard is. */
export async function openClient(stack: Stack, agent: string) {
  await ask(stack.api, agent, 'say hello', { thread: 'bench' })
  const { id, lastSeq } = await stack.api.threads.get.query({ agent, name: 'bench' })
  const { api, close } = socketClient(stack.url, stack.token)
  let onEvent = (_event: ThreadEvent) => {}
  const watch = api.threads.watch.subscribe(
    { id, after: lastSeq },
    { onData: ({ data }) => data.forEach((event) => onEvent(event as ThreadEvent)) },
  )

  /** The milliseconds from sending a message to each chunk of its reply, and to its turn's end. */
  async function timeTurn(text: string) {
    const times: number[] = []
    const started = performance.now()
    const ended = new Promise<number>((resolve, reject) => {
      onEvent = (event) => {
        if (event.type === 'assistant_chunk') times.push(performance.now() - started)
        if (event.type !== 'turn_end') return
        if (event.status === 'completed') resolve(performance.now() - started)
        else reject(new Error(event.reason))
      }
    })
    await stack.api.turns.send.mutate({ agent, thread: 'bench', text })
    return { chunks: times, end: await ended }
  }
  return {
    timeTurn,
    close() {
      watch.unsubscribe()
      close()
    },
  }
}

async function timeEmptyNode() {
  const started = performance.now()
  await once(spawn(process.execPath, ['-e', '0'], { env: {} as NodeJS.ProcessEnv, stdio: 'ignore' }), 'exit')
  return performance.now() - started
}

export async function coldStart(stack: Stack): Promise<Result> {
  await stack.addAgent('cold', { run: { sleep_after: '1ms' } })
  const client = await openClient(stack, 'cold')
  const asleep = () =>
    waitFor('the thread to sleep', () => descendantsOf(stack.node.process.pid).length === 0)
  const { baseline, subject } = await compare(
    ROUNDS,
    () => asleep().then(timeEmptyNode),
    async () => (await client.timeTurn('say hello')).chunks.at(-1)!,
  )
  client.close()
  const detail = `${subject.toFixed(0)} ms against ${baseline.toFixed(0)} ms for node -e 0`
  return {
    measure: 'Sleeping agent to first answer',
    value: subject / baseline,
    unit: 'x',
    target: 20,
    detail,
  }
}

async function timeModelDirectly({ model }: Stack) {
  const started = performance.now()
  const response = await fetch(`${model.url}/v1/messages`, {
    method: 'POST',
    headers: { 'x-api-key': MODEL_KEY },
    body: JSON.stringify({
      model: MODEL_NAME,
      max_tokens: 1000,
      stream: true,
      messages: [{ role: 'user', content: LONG_REPLY }],
    }),
  })
  let lastText = Number.NaN
  for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
    if (Buffer.from(chunk).includes('text_delta')) lastText = performance.now() - started
  }
  return lastText
}

export async function warmTurn(stack: Stack): Promise<Result> {
  await stack.addAgent('warm')
  const client = await openClient(stack, 'warm')
  stack.model.settings.streamMs = 1000
  const { baseline, subject } = await compare(
    ROUNDS,
    () => timeModelDirectly(stack),
    async () => (await client.timeTurn(LONG_REPLY)).chunks.at(-1)!,
  )
  stack.model.settings.streamMs = 0
  client.close()
  const detail = `${subject.toFixed(0)} ms against ${baseline.toFixed(0)} ms for the model called directly`
  return {
    measure: 'Warm turn, message to last chunk',
    value: subject / baseline,
    unit: 'x',
    target: 1.1,
    detail,
  }
}
