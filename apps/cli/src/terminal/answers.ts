import { PaddockError } from '@paddock/contracts/errors'
import { askSecret, askText, canAsk } from './prompts'
import { stdinLines } from './read-input'
import { UsageError } from './usage-error'

let lines: AsyncGenerator<string> | undefined
let lastRead: string | undefined

/** A line is read only when it is needed, so that a script can answer what the command has just printed. */
async function nextLine(what: string): Promise<string> {
  lines ??= stdinLines()
  const line = await lines.next()
  if (line.done) {
    const place = lastRead ? `, on the line after the ${lastRead}` : ''
    throw new UsageError(`No ${what} was given. Pipe it to stdin${place}, or type it on a terminal.`)
  }
  lastRead = what
  return line.value
}

/** For a command with several questions: each is a prompt on a terminal, and else the next line of stdin. */
export function answer(what: string): Promise<string> {
  return canAsk() ? askText(`Enter the ${what}`) : nextLine(what)
}

export function secretAnswer(what: string): Promise<string> {
  return canAsk() ? askSecret(`Enter the ${what}`) : nextLine(what)
}

/** On a terminal it is typed twice. */
export async function newPassword(): Promise<string> {
  if (!canAsk()) return nextLine('new password')
  const password = await askSecret('New password')
  if (password === (await askSecret('New password again'))) return password
  throw new PaddockError('invalid', 'The two new passwords differ, so nothing was changed. Try again.')
}

/** A one-time link. Its token is a secret, so it is never an argument. */
export async function linkAnswer(what: string): Promise<{ url: string; token: string }> {
  const link = URL.parse((await secretAnswer(what)).trim())
  if (link && ['http:', 'https:'].includes(link.protocol) && link.hash)
    return { url: link.origin, token: link.hash.slice(1) }
  throw new UsageError(
    `That is not a whole ${what}. Copy it from "http" to the end, with what follows the #.`,
  )
}
