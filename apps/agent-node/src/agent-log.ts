import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { redact } from '@paddock/contracts/redact'
import { storableText } from '@paddock/contracts/storable'
import type { NodePaths } from './paths'

const ROTATE_BYTES = 1024 * 1024
const MAX_LINE = 4000

/** Adds to an agent's log. It is for people, so losing a line is better than failing a turn. */
export function writeAgentLog(paths: NodePaths, agentId: string, text: string): void {
  const { log } = paths.agent(agentId)
  const time = new Date().toISOString()
  const lines = text.split('\n').filter((line) => line.trim())
  try {
    mkdirSync(dirname(log), { recursive: true, mode: 0o700 })
    appendFileSync(
      log,
      lines.map((line) => `${time} ${storableText(redact(line).slice(0, MAX_LINE))}\n`).join(''),
    )
    if (statSync(log).size > ROTATE_BYTES) renameSync(log, `${log}.1`)
  } catch {
    // See above.
  }
}

export async function readAgentLog(paths: NodePaths, agentId: string, lines: number): Promise<string[]> {
  const { log } = paths.agent(agentId)
  const texts = await Promise.all([`${log}.1`, log].map((file) => readFile(file, 'utf8').catch(() => '')))
  return texts.join('').split('\n').slice(0, -1).slice(-lines)
}
