import { existsSync, readFileSync, readdirSync } from 'node:fs'

/**
 * Kills a command's process group and whatever left it: descendants, and orphans that still carry `tag`
 * in their environment. Each is frozen as it is found, so that none can fork out of reach.
 */
export function killTree(leader: number, tag: string): void {
  const found = new Set([leader])
  send(-leader, 'SIGSTOP')
  for (let known = 0; known < found.size;) {
    known = found.size
    for (const pid of processIds()) {
      if (found.has(pid) || !belongs(pid, found, tag)) continue
      found.add(pid)
      send(pid, 'SIGSTOP')
    }
  }
  for (const pid of [-leader, ...found]) send(pid, 'SIGKILL')
}

function processIds(): number[] {
  return existsSync('/proc') ? readdirSync('/proc').map(Number).filter(Number.isInteger) : []
}

function belongs(pid: number, found: Set<number>, tag: string): boolean {
  try {
    const parent = /^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))?.[1]
    return found.has(Number(parent)) || readFileSync(`/proc/${pid}/environ`).includes(tag)
  } catch {
    // It has ended, or is not ours.
    return false
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {
    // It has ended.
  }
}
