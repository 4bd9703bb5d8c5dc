import { closeSync, existsSync, readFileSync, readdirSync } from 'node:fs'

const O_CLOEXEC = 0o2000000

/**
 * Closes what the node's own parent left open, such as a terminal or `flock`'s file, which the program would
 * inherit. For Linux: on macOS, Node hands a child only the descriptors that it is asked to.
 */
export function closeStrayDescriptors(): void {
  for (const fd of readdirSync('/proc/self/fdinfo').map(Number)) {
    const info = `/proc/self/fdinfo/${fd}`
    if (fd <= 2 || !existsSync(info)) continue
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(info, 'utf8'))?.[1] ?? '0'
    if ((Number.parseInt(flags, 8) & O_CLOEXEC) === 0) closeSync(fd)
  }
}
