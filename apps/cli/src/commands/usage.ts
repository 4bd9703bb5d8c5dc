import type { TokenUsage } from '@paddock/contracts/model'
import { type Command, Option } from 'commander'
import { type Server, connect } from '../api/client'
import { OUTPUT_HELP, exportTo } from '../api/export-to'
import { readPages } from '../api/read-pages'
import { oneOf, wholeNumber } from '../terminal/arguments'
import { flags } from '../terminal/flags'
import { note, printJson } from '../terminal/output'
import { refuseParentFlags } from '../terminal/parent-flags'
import { labelScript } from '../terminal/script-label'
import { type Columns, localTime, printList } from '../terminal/table'
import { UsageError } from '../terminal/usage-error'

const DIMENSIONS = ['agent', 'member', 'model'] as const
const NO_CALLS = 'No model was called in that time.'

type Counts = { [Name in keyof TokenUsage]: number | null } & { costUsd: number | null }
type Dimension = (typeof DIMENSIONS)[number]
type Filter = Partial<Record<'from' | 'to' | 'agent' | 'member', string> & { days: number }>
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

function noteUnpriced({ unpricedCalls }: { unpricedCalls: number }): void {
  if (unpricedCalls > 0)
    note(`Calls with no known cost: ${unpricedCalls}. \`paddock price set\` gives a model a price.`)
}

async function printSummary(server: Server, filter: Filter): Promise<void> {
  const summary = await server.api.usage.summary.query(filter)
  if (flags.json) return printJson(summary)
  const { lines, total } = summary
  printList(
    lines.length > 1 ? [...lines, { ...total, agent: '(total)', provider: '', model: '' }] : lines,
    { ...(await sourceColumns(server)), CALLS: (line) => line.calls, ...COUNTS },
    NO_CALLS,
  )
  noteUnpriced(total)
}

async function printReport({ api }: Server, filter: Filter, by: Dimension): Promise<void> {
  const report = await api.usage.report.query({ ...filter, by })
  if (flags.json) return printJson(report)
  const { groups, total, from, to, everyone } = report
  note(`From ${from} to ${to}, UTC${everyone ? '' : `, for ${filter.member ?? 'you'} alone`}.`)
  const lines = groups.map((group) => ({ ...group, name: group.email || group.name }))
  printList(
    lines.length > 1 ? [...lines, { ...total, key: '', name: '(total)' }] : lines,
    { [by.toUpperCase()]: (line) => line.name, CALLS: (line) => line.calls, ...COUNTS },
    NO_CALLS,
  )
  noteUnpriced(total)
}

async function printCalls(server: Server, filter: Filter, limit: number): Promise<void> {
  printList(
    await readPages((page) => server.api.usage.calls.query({ ...page, ...filter }), limit),
    {
      TIME: (call) => localTime(call.at),
      ...(await sourceColumns(server)),
      HTTP: (call) => call.status,
      ...COUNTS,
      MEMBER: (call) => call.member,
    },
    NO_CALLS,
  )
}

async function show({
  by,
  calls,
  limit,
  ...filter
}: Filter & { by?: Dimension; calls?: boolean; limit: number }): Promise<void> {
  const server = await connect()
  if (calls) return printCalls(server, filter, limit)
  return by ? printReport(server, filter, by) : printSummary(server, filter)
}

async function exportUsage(
  { rows, output }: { rows: string; output?: string },
  command: Command,
): Promise<void> {
  refuseParentFlags(command, ['days', 'from', 'to', 'agent', 'member'])
  if (flags.json && (output ?? '-') === '-')
    throw new UsageError('The export is CSV. For JSON, use `paddock usage --json`.')
  const { days, from, to, agent, member } = command.optsWithGlobals<Filter>()
  const query = { days, from, to, agent, member, rows }
  await exportTo(await connect(), { path: '/api/usage/export', query, name: 'usage.csv' }, output)
}

export function addCommands(program: Command): void {
  program
    .command('usage')
    .summary('Show the tokens and cost of model calls.')
    .description(
      "Show the tokens and cost of model calls: your own, and for an admin everyone's. Input leaves out cached tokens, which are shown apart.",
    )
    .addOption(
      new Option('--by <what>', 'total by agent, member or model')
        .argParser(oneOf(DIMENSIONS))
        .conflicts('calls'),
    )
    .addOption(
      new Option('--days <count>', 'this many days back; default: 30, or all with --calls')
        .argParser(wholeNumber(1, 3660))
        .conflicts('from'),
    )
    .option('--from <date>', 'from this UTC day, such as 2026-01-31')
    .option('--to <date>', 'up to and including this UTC day; default: today')
    .option('--agent <name>', "only this agent's")
    .option('--member <email>', "only this member's")
    .option('--calls', 'list each call, newest first, in place of totals')
    .addOption(
      new Option('--limit <count>', 'list at most this many calls')
        .argParser(wholeNumber(1, 1_000_000))
        .default(100)
        .implies({ calls: true }),
    )
    .action(show)
    .command('export')
    .description('Write out as CSV the usage that matches --days, --from, --to, --agent and --member.')
    .option(
      '--rows <what>',
      'days, for a row per day, member, agent and model; or calls',
      oneOf(['days', 'calls']),
      'days',
    )
    .option('--output <file>', OUTPUT_HELP)
    .action(exportUsage)
}
