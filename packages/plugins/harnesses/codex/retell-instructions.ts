import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type JsonObject, objectOf } from '@paddock/plugin-kit/wire/json'

export const RETELLING_ID = 'paddock-instructions'

/**
 * A resumed thread keeps the instructions that it began with, until it is compacted. This gives the request
 * that has to go ahead of a turn whose thread was last told other ones.
 */
export function retellInstructions(
  { method, params }: JsonObject,
  { codexHome, instructions }: { codexHome: string; instructions: string },
): JsonObject | undefined {
  if (method !== 'turn/start') return undefined
  const { threadId } = objectOf(params)
  const folder = join(codexHome, 'paddock-instructions')
  const record = join(folder, String(threadId))
  const told = existsSync(record) ? readFileSync(record, 'utf8') : undefined
  if (told === instructions) return undefined

  mkdirSync(folder, { recursive: true })
  writeFileSync(record, instructions)
  if (told === undefined) return undefined
  const text = `These replace the earlier instructions from Paddock.\n\n${instructions}`
  const items = [{ type: 'message', role: 'developer', content: [{ type: 'input_text', text }] }]
  return { id: RETELLING_ID, method: 'thread/inject_items', params: { threadId, items } }
}
