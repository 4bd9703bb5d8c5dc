import { readFileSync, readdirSync } from 'node:fs'

const O_CLOEXEC = 0o2000000

let strays: number[] | undefined

function survivesExec(fd: string): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8'))?.[1] ?? '0'
    return (Number.parseInt(flags, 8) & O_CLOEXEC) === 0
  } catch {
    return false
  }
}

/**
 * Descriptors that whatever started the node left open, such as a terminal's or `flock`'s. Every child
 * would inherit them. Node opens its own so that none does, which is why one look is enough.
 */
export function strayDescriptors(): number[] {
  strays ??= readdirSync('/proc/self/fdinfo').filter(survivesExec).map(Number)
  return strays
}
