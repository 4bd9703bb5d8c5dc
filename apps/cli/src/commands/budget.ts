import { type Caps, PERIODS, type Period, formatDollars } from '@paddock/contracts/budget'
import { type Command, Option } from 'commander'
import { type Outputs, type Server, connect } from '../api/client'
import { canonical, dollars, orWord } from '../terminal/arguments'
import { printResult } from '../terminal/output'
import { printList } from '../terminal/table'
import { UsageError } from '../terminal/usage-error'

type Payer = 'team' | 'members' | { member: string }
type Budget = Outputs['budgets']['list']['budgets'][number]

interface PayerFlags {
  team?: boolean
  members?: boolean
  member?: string
}

/** The default for members is a line too, though nothing is spent against it. */
interface Line
  extends
    Omit<Budget, 'kind' | Period>,
    Record<Period, Omit<Budget[Period], 'spent'> & { spent: number | null }> {
  kind: Budget['kind'] | 'members'
}

function payerOf({ team, members, member }: PayerFlags): Payer {
  if (member !== undefined) return { member }
  if (team || members) return team ? 'team' : 'members'
  throw new UsageError(
    'Say whose caps these are, with --team, --members or --member EMAIL. An agent’s are [budget] in its spec.',
  )
}

async function readLines({ api }: Server): Promise<Line[]> {
  const { budgets, memberDefault } = await api.budgets.list.query()
  const during = (period: Period): Line[Period] => ({
    cap: memberDefault[period] ?? null,
    spent: null,
    warning: false,
    reached: false,
  })
  return [
    ...budgets,
    { kind: 'members', name: 'each, by default', day: during('day'), month: during('month') },
  ]
}

/** For a member with none of their own, those that they have by default. */
async function capsOf(server: Server, payer: Payer): Promise<Caps> {
  const line = (await readLines(server)).find(({ kind, email }) =>
    typeof payer === 'string' ? kind === payer : email === payer.member,
  )
  return { day: line?.day.cap ?? undefined, month: line?.month.cap ?? undefined }
}

async function printCaps(server: Server, payer: Payer): Promise<void> {
  const caps = await capsOf(server, payer)
  const who =
    typeof payer === 'string' ? { team: 'The team', members: 'By default, each member' }[payer] : payer.member
  const words = PERIODS.map((period) => {
    const cap = caps[period]
    return cap === undefined ? `no cap for a ${period}` : `a cap of ${formatDollars(cap)} a ${period}`
  })
  const exempt =
    payer === 'members'
      ? (await readLines(server)).flatMap(({ email, custom }) => (custom && email) || [])
      : []
  const others = exempt.length > 0 ? ` These keep caps of their own: ${exempt.join(', ')}.` : ''
  printResult(
    { for: payer, day: caps.day ?? null, month: caps.month ?? null },
    `${who} has ${words.join(' and ')}.${others}`,
  )
}

function standing({ cap, spent, warning, reached }: Line[Period]): string {
  const limit = cap === null ? 'no cap' : formatDollars(cap)
  if (spent === null) return limit
  if (cap === null) return `${formatDollars(spent)}, no cap`
  return `${formatDollars(spent)} of ${limit}${warning ? ` (${reached ? 'reached' : 'near the cap'})` : ''}`
}

async function list(): Promise<void> {
  printList(
    await readLines(await connect()),
    {
      KIND: (line) => line.kind,
      WHO: ({ email, name, custom }) => `${email ?? name}${custom ? ' (own caps)' : ''}`,
      'TODAY (UTC)': (line) => standing(line.day),
      'THIS MONTH': (line) => standing(line.month),
    },
    'There are no budgets.',
  )
}

async function set(options: PayerFlags & Partial<Record<Period, number | 'none'>>): Promise<void> {
  const payer = payerOf(options)
  if (PERIODS.every((period) => options[period] === undefined))
    throw new UsageError('Give --day, --month or both.')
  const server = await connect()
  const caps = await capsOf(server, payer)
  for (const period of PERIODS) {
    const given = options[period]
    if (given !== undefined) caps[period] = given === 'none' ? undefined : given
  }
  await server.api.budgets.set.mutate({ for: payer, caps })
  await printCaps(server, payer)
}

async function clear(options: PayerFlags): Promise<void> {
  const payer = payerOf(options)
  const server = await connect()
  await server.api.budgets.set.mutate({ for: payer, caps: null })
  await printCaps(server, payer)
}

function withPayer(command: Command): Command {
  return command
    .addOption(new Option('--team', 'the whole team together').conflicts(['members', 'member']))
    .addOption(new Option('--members', 'each member who has no caps of their own').conflicts('member'))
    .option('--member <email>', 'one member', canonical)
}

export function addCommands(program: Command): void {
  const budget = program
    .command('budget')
    .description("Cap what the team and its members spend. An agent's caps are [budget] in its spec.")
  budget.command('list').description('List the caps, and what has been spent against them.').action(list)
  withPayer(budget.command('set'))
    .description('Set caps. A period that is not named stays as it is.')
    .option('--day <usd>', 'US dollars a UTC day, or none', orWord('none', dollars))
    .option('--month <usd>', 'US dollars a UTC month, or none', orWord('none', dollars))
    .action(set)
  withPayer(budget.command('clear'))
    .description('Remove both caps. One member goes back to the default for members.')
    .action(clear)
}
