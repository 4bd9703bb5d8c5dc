import { setTimeout as sleep } from 'node:timers/promises'

const POLL_MS = 1000

/** `before` and `now` are two looks at the end of one log. Returns the lines that came between them. */
export function newLines(before: string[], now: string[]): string[] {
  for (let shared = Math.min(before.length, now.length); shared > 0; shared -= 1) {
    const start = before.length - shared
    if (now[0] !== before[start]) continue
    if (before.slice(start).every((line, index) => line === now[index])) return now.slice(shared)
  }
  return now
}

/** The last `count` lines, and then each new one, for ever. */
export async function* followLog(readEnd: () => Promise<string[]>, count: number): AsyncGenerator<string> {
  let before = await readEnd()
  yield* before.slice(-count)
  for (;;) {
    await sleep(POLL_MS)
    const now = await readEnd()
    yield* newLines(before, now)
    before = now
  }
}
