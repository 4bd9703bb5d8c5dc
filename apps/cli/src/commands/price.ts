import type { Command } from 'commander'
import { type Outputs, type Server, connect } from '../api/client'
import { canonical, dollars } from '../terminal/arguments'
import { printResult } from '../terminal/output'
import { printList } from '../terminal/table'

type Price = Outputs['prices']['list'][number]

interface RateFlags {
  in: number
  out: number
  cacheRead?: number
  cacheWrite?: number
}

const SOURCES = {
  model: 'set for the model',
  provider: 'set for the provider',
  list: 'published',
  script: 'a script is free',
}

async function list(): Promise<void> {
  const { api } = await connect()
  printList(
    await api.prices.list.query(),
    {
      PROVIDER: (price) => price.provider,
      MODEL: (price) => price.model,
      'USD/M IN': ({ rates }) => rates?.input,
      OUT: ({ rates }) => rates?.output,
      'CACHE READ': ({ rates }) => rates?.cacheRead,
      'CACHE WRITE': ({ rates }) => rates?.cacheWrite,
      SOURCE: ({ source }) => (source ? SOURCES[source] : 'none: refused under a cap'),
    },
    'No agent uses a model yet, and no price has been set.',
  )
}

async function priceOf({ api }: Server, provider: string, model: string): Promise<Price> {
  const prices = await api.prices.list.query()
  return (
    prices.find((each) => each.provider === provider && each.model === model.trim()) ?? {
      provider,
      model,
      source: null,
      rates: null,
    }
  )
}

async function set(
  provider: string,
  model: string,
  { in: input, out: output, ...cache }: RateFlags,
): Promise<void> {
  const server = await connect()
  await server.api.prices.set.mutate({ provider, model, input, output, ...cache })
  printResult(
    await priceOf(server, provider, model),
    `From now on, ${model} at ${provider} costs $${input} in and $${output} out per million tokens.`,
  )
}

async function clear(provider: string, model: string): Promise<void> {
  const server = await connect()
  await server.api.prices.clear.mutate({ provider, model })
  printResult(
    await priceOf(server, provider, model),
    `${model} at ${provider} no longer has a price of its own.`,
  )
}

export function addCommands(program: Command): void {
  const price = program.command('price').description('See and override what models cost.')
  const ofModel = (name: string): Command =>
    price
      .command(name)
      .argument('<provider>', "the provider's name", canonical)
      .argument('<model>', 'the model, as a spec names it')

  price
    .command('list')
    .description('List the price of each model that an agent uses or that has its own.')
    .action(list)
  ofModel('set')
    .description("Set a model's price, in US dollars per million tokens.")
    .requiredOption('--in <usd>', 'for input', dollars)
    .requiredOption('--out <usd>', 'for output', dollars)
    .option('--cache-read <usd>', 'for input read from the cache; default: as --in', dollars)
    .option('--cache-write <usd>', 'for input written to the cache; default: as --in', dollars)
    .action(set)
  ofModel('clear').description("Go back to the provider's price, or the published one.").action(clear)
}
