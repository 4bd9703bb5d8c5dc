import { createInterface } from 'node:readline'
import type { Duplex } from 'node:stream'
import { send } from './track-processes'

/**
 * A shell that stays inside the sandbox, and says which of some processes it may signal. Seatbelt lets it
 * signal its own sandbox alone, so this finds a process however it detached itself. It first tells its own id.
 */
export const WITNESS = `trap '' HUP INT TERM
echo $$
while read -r pids; do
  for pid in $pids; do kill -0 "$pid" 2>/dev/null && printf '%s ' "$pid"; done
  echo
done`

const WAKE_EVERY_MS = 200

/** Returns a way to ask which of `pids` are inside. A witness that has ended names none. */
export function questionWitness(channel: Duplex): (pids: number[]) => Promise<number[]> {
  const lines = createInterface({ input: channel })[Symbol.asyncIterator]()
  const nextAnswer = async (): Promise<number[]> => {
    const line = await lines.next().catch(() => undefined)
    return line?.done === false ? line.value.split(' ').filter(Boolean).map(Number) : []
  }
  const introduction = nextAnswer()

  return async (pids) => {
    const [witness] = await introduction
    if (witness === undefined || !channel.readable) return []
    channel.write(`${[process.pid, ...pids].join(' ')}\n`)
    // It is frozen with the rest when they are ended, and the program may have frozen it too.
    send(witness, 'SIGCONT')
    const waking = setInterval(() => send(witness, 'SIGCONT'), WAKE_EVERY_MS)
    const inside = await nextAnswer()
    clearInterval(waking)
    // One that can signal this process is not confined, and would have all of the user's processes killed.
    return inside.includes(process.pid) ? [] : inside
  }
}
