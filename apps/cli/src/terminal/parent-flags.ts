import type { Command } from 'commander'
import { UsageError } from './usage-error'

/** Commander gives a flag to the parent that declares it, wherever it stands. One that would do nothing is refused. */
export function refuseParentFlags(command: Command, usable: string[] = []): void {
  const { parent } = command
  const idle = parent?.options.find(
    (option) =>
      parent.getOptionValueSource(option.attributeName()) === 'cli' && !usable.includes(option.name()),
  )
  if (idle)
    throw new UsageError(
      `${idle.long} does not apply to \`${parent?.name()} ${command.name()}\`. Leave it out.`,
    )
}
