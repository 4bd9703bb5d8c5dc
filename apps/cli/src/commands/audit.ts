import type { Command } from 'commander'
import { connect } from '../api/client'
import { readPages } from '../api/read-pages'
import { wholeNumber } from '../terminal/arguments'
import { localTime, printList } from '../terminal/table'

async function list({ limit }: { limit: number }): Promise<void> {
  const { api } = await connect()
  printList(
    await readPages((page) => api.audit.list.query(page), limit),
    {
      TIME: (entry) => localTime(entry.at),
      WHO: (entry) => entry.actor,
      ACTION: (entry) => entry.action,
      TARGET: (entry) => entry.target,
      DETAIL: ({ detail }) => (Object.keys(detail).length > 0 ? JSON.stringify(detail) : null),
    },
    'Nothing has been recorded yet.',
  )
}

export function addCommands(program: Command): void {
  program
    .command('audit')
    .description('List who changed what, newest first.')
    .option('--limit <count>', 'list at most this many', wholeNumber(1, 1_000_000), 100)
    .action(list)
}
