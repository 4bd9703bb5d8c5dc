import { readFileSync, statSync } from 'node:fs'

const MAX_BYTES = 256 * 1024

/** Undefined for what is missing, unreadable, larger than that, or no plain file: a pipe would never end. */
export function readSmallFile(path: string): string | undefined {
  try {
    const stats = statSync(path)
    return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, 'utf8') : undefined
  } catch {
    return undefined
  }
}
