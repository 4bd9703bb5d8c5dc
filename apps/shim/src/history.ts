import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { ContentBlock } from '@agentclientprotocol/sdk'

type Part = { type: 'text'; text: string } | { type: 'image_url'; image_url: { url: string } }

export interface Message {
  role: 'system' | 'user' | 'assistant'
  content: string | Part[]
}

function toPart(block: ContentBlock): Part[] {
  if (block.type === 'image')
    return [{ type: 'image_url', image_url: { url: `data:${block.mimeType};base64,${block.data}` } }]
  if (block.type === 'resource_link') return [{ type: 'text', text: `Attached: ${fileURLToPath(block.uri)}` }]
  return block.type === 'text' ? [{ type: 'text', text: block.text }] : []
}

export function toMessage(prompt: ContentBlock[]): Message {
  const parts = prompt.flatMap(toPart)
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []))
  return { role: 'user', content: texts.length === parts.length ? texts.join('\n') : parts }
}

/** What was said in each session, a message a line, for an endpoint that keeps none of it. */
export interface History {
  has: (sessionId: string) => boolean
  read: (sessionId: string) => Message[]
  add: (sessionId: string, message: Message) => void
}

export function openHistory(stateDir: string): History {
  const folder = join(stateDir, 'shim')
  const fileOf = (sessionId: string): string => join(folder, `${encodeURIComponent(sessionId)}.jsonl`)
  mkdirSync(folder, { recursive: true })
  return {
    has: (sessionId) => existsSync(fileOf(sessionId)),
    read: (sessionId) =>
      readFileSync(fileOf(sessionId), 'utf8')
        .split('\n')
        .flatMap((line) => {
          try {
            return JSON.parse(line) as Message
          } catch {
            // A line that a crash cut short. Each message starts a new one, so no other is lost with it.
            return []
          }
        }),
    add: (sessionId, message) => appendFileSync(fileOf(sessionId), `\n${JSON.stringify(message)}`),
  }
}
