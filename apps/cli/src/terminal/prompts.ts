import { flags } from './flags'
import { UsageError } from './usage-error'
import { visibleLine } from './visible'

/** Questions go to stderr, so that they can be asked while stdout goes to a file. */
const output = process.stderr

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && output.isTTY)
}

async function cancelled(): Promise<never> {
  const { PaddockError } = await import('@paddock/contracts/errors')
  throw new PaddockError('conflict', 'Cancelled. Nothing was changed.')
}

/** Returns only if the user agrees to `action`, which is a sentence without its full stop. */
export async function confirm(action: string): Promise<void> {
  if (flags.yes) return
  if (!canAsk()) throw new UsageError(`${action}? There is no terminal to ask on, so add --yes to confirm.`)
  const clack = await import('@clack/prompts')
  const answer = await clack.confirm({ message: visibleLine(`${action}?`), initialValue: false, output })
  if (answer !== true) await cancelled()
}

export async function askSecret(message: string): Promise<string> {
  const clack = await import('@clack/prompts')
  const answer = await clack.password({ message, output })
  return typeof answer === 'symbol' ? cancelled() : (answer ?? '')
}
