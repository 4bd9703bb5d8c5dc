import { AUDIT_ACTIONS } from '@paddock/contracts/audit-actions'
import type { Command } from 'commander'
import { connect } from '../api/client'
import { type ExportFlags, OUTPUT_HELP, exportTo, formatOf } from '../api/export-to'
import { readPages } from '../api/read-pages'
import { oneOf, orWord, wholeNumber } from '../terminal/arguments'
import { printResult } from '../terminal/output'
import { refuseParentFlags } from '../terminal/parent-flags'
import { confirm } from '../terminal/prompts'
import { localTime, printList } from '../terminal/table'

const DAY_MS = 86_400_000
const FILTERS = ['action', 'actor', 'target', 'from', 'to']

type Filter = Partial<Record<'action' | 'actor' | 'target' | 'from' | 'to', string>>

async function list({ limit, ...filter }: Filter & { limit: number }): Promise<void> {
  const { api } = await connect()
  printList(
    await readPages((page) => api.audit.list.query({ ...page, ...filter }), limit),
    {
      TIME: (entry) => localTime(entry.at),
      WHO: (entry) => entry.actor,
      ACTION: (entry) => entry.action,
      TARGET: (entry) => entry.target,
      DETAIL: ({ detail }) => (Object.keys(detail).length > 0 ? JSON.stringify(detail) : null),
    },
    Object.keys(filter).length > 0 ? 'No entry matches.' : 'Nothing has been recorded yet.',
  )
}

async function exportLog(options: ExportFlags, command: Command): Promise<void> {
  const format = formatOf(options, { plain: 'csv', json: 'jsonl' })
  const { action, actor, target, from, to } = command.optsWithGlobals<Filter>()
  const query = { action, actor, target, from, to, format }
  await exportTo(
    await connect(),
    { path: '/api/audit/export', query, name: `audit.${format}` },
    options.output,
  )
}

async function retention(given: number | 'forever' | undefined): Promise<void> {
  const { api } = await connect()
  if (typeof given === 'number') {
    const to = new Date(Date.now() - given * DAY_MS).toISOString()
    const { items: doomed } = await api.audit.list.query({ to, limit: 1 })
    if (doomed.length > 0) await confirm(`Delete the entries from before ${localTime(to)} for good`)
  }
  if (given !== undefined) await api.audit.setRetention.mutate({ days: given === 'forever' ? null : given })
  const { auditDays: days } = await api.teams.current.query()
  printResult({ days }, `Audit entries are kept for ${days === null ? 'ever' : `${days} days`}.`)
}

export function addCommands(program: Command): void {
  const audit = program
    .command('audit')
    .description('List who changed what, newest first.')
    .option('--action <action>', 'only this action, such as secret.use, or this area, such as secret')
    .option('--actor <email>', 'only what this member did, present or former')
    .option('--target <name>', 'only what was done to the thing of this name')
    .option('--from <time>', 'from this UTC day or moment, such as 2026-01-31 or 2026-01-31T09:00:00Z')
    .option('--to <time>', 'up to and including this UTC day or moment')
    .option('--limit <count>', 'list at most this many', wholeNumber(1, 1_000_000), 100)
    .hook('preAction', (self, command) => {
      if (command !== self) refuseParentFlags(command, command.name() === 'export' ? FILTERS : [])
    })
    .action(list)
  audit
    .command('actions')
    .description('List the actions that the log records.')
    .action(() => printResult(AUDIT_ACTIONS, AUDIT_ACTIONS.join('\n')))
  audit
    .command('export')
    .description('Write out every entry that matches --action, --actor, --target, --from and --to.')
    .option(
      '--format <format>',
      'csv or jsonl; default: csv, but jsonl for a .jsonl file, or on stdout with --json',
      oneOf(['csv', 'jsonl']),
    )
    .option('--output <file>', OUTPUT_HELP)
    .action(exportLog)
  audit
    .command('retention')
    .description('Show or set how long entries are kept. It asks first if that deletes any.')
    .argument('[days]', '30 or more, or forever', orWord('forever', wholeNumber(30, 36_500)))
    .action(retention)
}
