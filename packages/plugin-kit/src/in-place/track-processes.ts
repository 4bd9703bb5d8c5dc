import { setTimeout as delay } from 'node:timers/promises'
import type { Spawn } from './ask-program'
import { type ProcessRow, readProcessTable } from './process-table'

export interface Tracker {
  list: () => Promise<ProcessRow[]>
  /** Kills them all, and waits until they are gone. */
  end: () => Promise<void>
}

/** False when the process has ended, or has become another user's. */
export function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal)
  } catch {
    return false
  }
}

/** With their descendants and their process groups. A group never spans sessions, and a sandbox has its own. */
function withKin(found: ProcessRow[], table: ProcessRow[]): ProcessRow[] {
  const pids = new Set(found.map(({ pid }) => pid))
  const groups = new Set(found.map(({ group }) => group))
  const grown = table.filter(({ parent, group }) => pids.has(parent) || groups.has(group))
  return grown.length === found.length ? found : withKin(grown, table)
}

/** Follows one sandbox's processes: those `known`, those that `claim` names, and the kin of either. */
export function trackProcesses(
  spawn: Spawn,
  known: ProcessRow[],
  claim: (table: ProcessRow[]) => Promise<number[]>,
): Tracker {
  let keys = new Set(known.map(({ key }) => key))

  async function list(): Promise<ProcessRow[]> {
    const table = await readProcessTable(spawn)
    const claimed = new Set(await claim(table))
    const members = withKin(
      table.filter(({ pid, key }) => claimed.has(pid) || keys.has(key)),
      table,
    )
    keys = new Set(members.map(({ key }) => key))
    return members
  }

  async function end(): Promise<void> {
    // Each is frozen as it is found, so that none can fork out of reach.
    const frozen = new Map<string, number>()
    for (let count = -1; count < frozen.size;) {
      count = frozen.size
      for (const { pid, key } of await list()) if (send(pid, 'SIGSTOP')) frozen.set(key, pid)
    }
    let left = [...frozen.values()]
    for (let pause = 1; left.filter((pid) => send(pid, 'SIGKILL')).length > 0; pause *= 2) {
      await delay(Math.min(pause, 500))
      left = (await list()).map(({ pid }) => pid)
    }
  }

  return { list, end }
}
