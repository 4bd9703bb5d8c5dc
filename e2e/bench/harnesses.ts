import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelApi } from '@paddock/contracts/model'
import type { HarnessEntry } from '@paddock/plugin-kit/harness'
import { answerAsScripted } from '../../apps/agent-node/src/kit/model/scripted-model'
import { harnesses } from '../../apps/agent-node/src/plugins'
import { MODEL_KEY, serve } from '../support/model'
import { descendantsOf } from '../support/processes'
import type { Stack } from '../support/stack'
import { waitFor } from '../support/wait'
import { startBare } from './bare-harness'
import { openClient } from './latency'
import { type Result, median, treePss } from './measure'

const LAUNCHES = 3
const WARM_UP = 10
const ROUNDS = 21
/** Lets what a turn does after its end, such as writing its history, finish before the next is timed. */
const REST_MS = 150

const KINDS: Record<ModelApi, string> = {
  'anthropic-messages': 'anthropic',
  'openai-responses': 'openai',
  'openai-chat': 'openai-compatible',
  'google-generate': 'google',
}

async function measure(stack: Stack, entry: HarnessEntry) {
  const { name, apis, check } = entry.manifest
  const model = { api: apis[0]!, name: check?.model ?? 'scripted' }
  const upstream = await serve(async (request, response) => {
    const call = { url: request.url!, body: (await text(request)) || '{}', model: model.name }
    const reply = answerAsScripted(model.api, call, () => ({ text: ['Done.'] }))
    await pipeline(reply.body as never, response.writeHead(200, Object.fromEntries(reply.headers))).catch(
      () => {},
    )
  })
  await stack.api.providers.add.mutate({
    name,
    kind: KINDS[model.api],
    baseUrl: upstream.url,
    key: MODEL_KEY,
  })
  const installing = await stack.cli(['harness', 'install', name]).done
  if (installing.code !== 0) throw new Error(installing.stderr)

  const launches: number[] = []
  let bare!: Awaited<ReturnType<typeof startBare>>
  for (let count = 0; count < LAUNCHES; count += 1) {
    await bare?.stop()
    const places = { home: stack.folder(`${name}-home-${count}`), folder: stack.folder(`${name}-folder`) }
    bare = await startBare(entry, {
      ...places,
      nodeHome: stack.node.home,
      model: { ...model, port: upstream.port },
    })
    launches.push(bare.launchMs)
  }

  await stack.addAgent(name, { harness: name, model: { provider: name, name: model.name } })
  const client = await openClient(stack, name)
  const rounds = []
  for (let round = 0; round < WARM_UP + ROUNDS; round += 1) {
    const alone = await sleep(REST_MS).then(() => bare.timeTurn('Hello.'))
    const { chunks, end } = await sleep(REST_MS).then(() => client.timeTurn('Hello.'))
    if (round >= WARM_UP) rounds.push({ alone, through: { answer: chunks.at(-1)!, end } })
  }
  await bare.stop()
  const { pid } = stack.node.process
  const megabytes = treePss(descendantsOf(pid)[0]!)
  client.close()
  await stack.api.agents.stop.mutate({ name })
  await waitFor('its sandbox to end', () => descendantsOf(pid).length === 0)
  upstream.stop()

  const of = (side: 'alone' | 'through', point: 'answer' | 'end') =>
    median(rounds.map((round) => round[side][point]))
  return {
    name,
    launch: median(launches),
    bare: of('alone', 'answer'),
    through: of('through', 'answer'),
    moreToEnd: of('through', 'end') - of('alone', 'end'),
    megabytes,
  }
}

/** Installs and measures the named harnesses, one at a time. Needs a node with no awake thread. */
export async function compareHarnesses(stack: Stack, names: string[]): Promise<Result[]> {
  const rows: Awaited<ReturnType<typeof measure>>[] = []
  for (const entry of harnesses.filter(({ manifest }) => names.includes(manifest.name)))
    rows.push(await measure(stack, entry))

  const ms = (value: number) => `${value.toFixed(0)} ms`
  const own = rows.find(({ name }) => name === 'builtin')
  const [fastest] = rows.filter((row) => row !== own).toSorted((a, b) => a.launch - b.launch)
  const rivals = [
    { rival: fastest, what: 'the fastest other', target: 2 },
    { rival: rows.find(({ name }) => name === 'openclaw'), what: 'OpenClaw', target: 35 },
  ]
  return [
    ...rows.map(({ name, launch, bare, through, moreToEnd, megabytes }) => ({
      measure: `Added to a warm turn: ${name}`,
      value: through - bare,
      unit: ' ms',
      target: 50,
      detail: `${ms(through)} against ${ms(bare)} bare; ${ms(moreToEnd)} more to the turn's end; launch ${ms(launch)}; ${megabytes.toFixed(0)} MB`,
    })),
    ...rivals.flatMap(({ rival, what, target }) =>
      own && rival
        ? {
            measure: `Launch, ahead of ${what}`,
            value: rival.launch / own.launch,
            unit: 'x',
            target,
            atLeast: true,
            detail: `${ms(own.launch)} against ${ms(rival.launch)} for ${rival.name}`,
          }
        : [],
    ),
  ]
}
