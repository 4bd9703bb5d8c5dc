import type { TokenUsage } from '@paddock/contracts/model'
import { type Command, Option } from 'commander'
import { type Server, connect } from '../api/client'
import { readPages } from '../api/read-pages'
import { wholeNumber } from '../terminal/arguments'
import { flags } from '../terminal/flags'
import { note, printJson } from '../terminal/output'
import { labelScript } from '../terminal/script-label'
import { type Columns, localTime, printList } from '../terminal/table'

type Counts = { [Name in keyof TokenUsage]: number | null } & { costUsd: number | null }
type Source = Record<'agent' | 'provider' | 'model', string>

const COUNTS: Columns<Counts> = {
  INPUT: (counts) => counts.inputTokens,
  OUTPUT: (counts) => counts.outputTokens,
  'CACHE READ': (counts) => counts.cacheReadTokens,
  'CACHE WRITE': (counts) => counts.cacheWriteTokens,
  USD: (counts) => counts.costUsd?.toFixed(4),
}

async function sourceColumns({ api }: Server): Promise<Columns<Source>> {
  const scripts = (await api.providers.list.query())
    .filter(({ scripted }) => scripted)
    .map(({ name }) => name)
  return {
    AGENT: (source) => source.agent,
    PROVIDER: ({ provider }) => labelScript(provider, scripts.includes(provider)),
    MODEL: (source) => source.model,
  }
}

async function printSummary(server: Server, days: number): Promise<void> {
  const summary = await server.api.usage.summary.query({ days })
  if (flags.json) return printJson(summary)
  const { lines, total } = summary
  printList(
    lines.length > 1 ? [...lines, { ...total, agent: '(total)', provider: '', model: '' }] : lines,
    { ...(await sourceColumns(server)), CALLS: (line) => line.calls, ...COUNTS },
    'No model was called in that time.',
  )
  if (total.unpricedCalls > 0) {
    note(`Calls with no known cost: ${total.unpricedCalls}. \`paddock provider edit\` sets prices.`)
  }
}

async function printCalls(server: Server, limit: number): Promise<void> {
  printList(
    await readPages((page) => server.api.usage.calls.query(page), limit),
    {
      TIME: (call) => localTime(call.at),
      ...(await sourceColumns(server)),
      HTTP: (call) => call.status,
      ...COUNTS,
    },
    'No model has been called yet.',
  )
}

export function addCommands(program: Command): void {
  program
    .command('usage')
    .description('Show the tokens and cost of model calls.')
    .option('--days <count>', 'total this many days back', wholeNumber(1, 3660), 30)
    .addOption(new Option('--calls', 'list each call, newest first, in place of totals').conflicts('days'))
    .addOption(
      new Option('--limit <count>', 'list at most this many calls')
        .argParser(wholeNumber(1, 1_000_000))
        .default(100)
        .implies({ calls: true }),
    )
    .action(async ({ days, calls, limit }: { days: number; calls?: boolean; limit: number }) =>
      calls ? printCalls(await connect(), limit) : printSummary(await connect(), days),
    )
}
