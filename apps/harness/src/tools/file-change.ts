import { readFileSync, statSync } from 'node:fs'
import type { Diff } from '@agentclientprotocol/sdk'
import { clip } from '../clip'

const MAX_FILE_BYTES = 16 * 1024 * 1024
const WHOLE_DIFF_LENGTH = 8000
const MAX_DIFF_LENGTH = 200_000
const CONTEXT_LINES = 3

/** The bytes of a file that is about to change, or null if there is no such file yet. */
export function readBeforeChange(path: string): Buffer | null {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return null
  if (!stats.isFile()) throw new Error(`${path} is a folder, pipe, socket or device, not a file.`)
  if (stats.size > MAX_FILE_BYTES) throw new Error(`${path} is larger than 16 MB. Change it with a command.`)
  return readFileSync(path)
}

/** Both versions of a small file. Of a large one, the changed region and a few lines around it. */
export function describeChange(path: string, before: Buffer | null, after: Buffer): Diff {
  const newText = after.toString()
  if (!before) return { path, oldText: null, newText: clip(newText, MAX_DIFF_LENGTH) }
  const oldText = before.toString()
  if (Math.max(oldText.length, newText.length) <= WHOLE_DIFF_LENGTH) return { path, oldText, newText }

  const oldLines = oldText.split(/(?<=\n)/)
  const newLines = newText.split(/(?<=\n)/)
  const shorter = Math.min(oldLines.length, newLines.length)
  let head = 0
  while (head < shorter && oldLines[head] === newLines[head]) head++
  let tail = 0
  while (head + tail < shorter && oldLines.at(-1 - tail) === newLines.at(-1 - tail)) tail++

  const region = (lines: string[]): string =>
    clip(
      lines.slice(Math.max(head - CONTEXT_LINES, 0), lines.length - tail + CONTEXT_LINES).join(''),
      MAX_DIFF_LENGTH,
    )
  return { path, oldText: region(oldLines), newText: region(newLines) }
}
