import type { Command } from 'commander'
import type { HaltTarget } from './halt'

const WHAT = { team: 'every agent in the team', node: 'every agent on a node', agent: 'an agent' }

/** Adds `halt` and `resume`. Their work is loaded on use, since the node's daemon loads this file. */
export function addHalting(parent: Command, kind: HaltTarget['kind']): void {
  const targetOf = ({ args: [name = ''] }: Command): HaltTarget =>
    kind === 'team' ? { kind } : { kind, name }
  const halt = parent
    .command('halt')
    .summary(`Emergency stop for ${WHAT[kind]}.`)
    .description(
      `Emergency stop for ${WHAT[kind]}: end turns, commands and connections now, and run nothing until \`resume\`. It asks no question.`,
    )
    .option('--reason <text>', 'shown to whoever is stopped, and kept in the audit log')
    .action(async (): Promise<void> =>
      (await import('./halt')).halt(targetOf(halt), halt.opts<{ reason?: string }>().reason),
    )
  const resume = parent
    .command('resume')
    .description('Lift an emergency stop. The turns that it ended do not run again.')
    .action(async (): Promise<void> => (await import('./halt')).resume(targetOf(resume)))
  if (kind !== 'team') for (const command of [halt, resume]) command.argument('<name>', `the ${kind}'s name`)
}
