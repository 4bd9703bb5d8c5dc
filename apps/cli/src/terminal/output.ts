import { flags } from './flags'
import { visible, visibleJson } from './visible'

let outlivesOutput = false

/** A reader that leaves, as `head` does, ends the command quietly. */
export function guardOutput(): void {
  process.stderr.on('error', () => {})
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (outlivesOutput) return
    if (error.code === 'EPIPE') process.exit()
    note(`The output could not be written (${error.message}).`)
    process.exit(1)
  })
}

/** For the server and the node, whose work is not their output. */
export function outliveOutput(): void {
  outlivesOutput = true
}

/** Writes to a pipe are queued, and a plain exit would drop them. */
export async function exitWhenFlushed(): Promise<never> {
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((resolve) => stream.write('', resolve))
  }
  // A failed write is announced just after its callback.
  await new Promise(setImmediate)
  process.exit()
}

/** Lines for a person, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${visible(text)}\n`)
}

export function printJson(value: unknown): void {
  process.stdout.write(`${visibleJson(value)}\n`)
}

/** Text that is itself the data, such as a reply: exact in a pipe or a file, and harmless on a terminal. */
export function printData(text: string): void {
  process.stdout.write(process.stdout.isTTY ? visible(text) : text)
}

/** What a command did or found: `value` with --json, and `text` without. */
export function printResult(value: unknown, text: string): void {
  if (flags.json) printJson(value)
  else print(text)
}

/** Progress, warnings and errors, on stderr. */
export function note(text: string): void {
  process.stderr.write(`${visible(text)}\n`)
}
