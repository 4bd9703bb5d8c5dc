import { createHash, randomUUID } from 'node:crypto'
import { PaddockError } from '@paddock/contracts/errors'
import { labelSchema, nameSchema } from '@paddock/contracts/names'
import { lookup } from 'mrmime'
import { z } from 'zod'

const partSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('refusal'), refusal: z.string() }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
  z.object({ type: z.literal('file'), file: z.object({ filename: z.string(), file_data: z.string() }) }),
])

const messageSchema = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: z
    .union([z.string(), z.array(partSchema)], 'Send text, or parts of type text, image_url or file.')
    .nullish(),
})
type Message = z.infer<typeof messageSchema>

const ownTools = z
  .array(z.unknown())
  .max(0, 'An agent runs its own tools, and cannot call yours. Leave this out.')
  .nullish()

/** Sampling settings are the agent's own, and are ignored. What would change the shape of the answer is refused. */
export const completionSchema = z.object({
  model: nameSchema,
  messages: z.array(messageSchema).min(1).max(10_000),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  /** Names a thread of the caller's, which then keeps the conversation. */
  user: z.preprocess((name) => name || undefined, labelSchema.optional()),
  n: z.literal(1, 'An agent gives one answer.').nullish(),
  tools: ownTools,
  functions: ownTools,
  response_format: z
    .object({ type: z.literal('text', 'An agent answers in text. Ask for the format in the message.') })
    .nullish(),
})

export interface Upload {
  name: string
  bytes: Buffer
}

function textOf({ content }: Message): string {
  if (typeof content === 'string') return content
  return (content ?? []).flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n')
}

function decode(dataUrl: string): { mediaType: string; bytes: Buffer } {
  const [prefix, mediaType = ''] = /^data:([\w.+/-]*)(?:;[\w=-]+){0,5};base64,/.exec(dataUrl) ?? []
  if (!prefix)
    throw new PaddockError(
      'invalid',
      'Send images and files as base64 data URLs. The server fetches nothing.',
    )
  return { mediaType, bytes: Buffer.from(dataUrl.slice(prefix.length), 'base64') }
}

function uploadsIn({ content }: Message): Upload[] {
  return (Array.isArray(content) ? content : []).flatMap((part, index) => {
    if (part.type === 'file') return { name: part.file.filename, bytes: decode(part.file.file_data).bytes }
    if (part.type !== 'image_url') return []
    const { mediaType, bytes } = decode(part.image_url.url)
    const extension = mediaType.split('/')[1] ?? ''
    return { name: `image-${index + 1}.${lookup(extension) ? extension : 'bin'}`, bytes }
  })
}

/**
 * A client sends the whole conversation each time. A thread that has it already gets only what the user said
 * last; a new one gets what came before too, as text.
 */
export function readMessages(messages: Message[], threadIsNew: boolean): { text: string; uploads: Upload[] } {
  const start = messages.findLastIndex(({ role }) => role !== 'user') + 1
  const said = messages.slice(start)
  if (said.length === 0) throw new PaddockError('invalid', 'messages: The last message must be the user’s.')

  const earlier = (threadIsNew ? messages.slice(0, start) : []).map(
    (message) => `${message.role}: ${textOf(message)}`,
  )
  const context = earlier.length > 0 ? ['The conversation so far:', ...earlier, 'The new message:'] : []
  return { text: [...context, ...said.map(textOf)].join('\n\n'), uploads: said.flatMap(uploadsIn) }
}

/** With an `Idempotency-Key`, sending again follows the first turn instead of starting a second. */
export function requestIdOf(agent: string, key: string | undefined): string {
  return key ? createHash('sha256').update(`${agent} ${key}`).digest('base64url') : randomUUID()
}
