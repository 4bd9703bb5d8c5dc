import { randomUUID } from 'node:crypto'
import { ModelFailure } from './failure'
import type { ModelStream, ReplyPart, StreamPart } from './wire'

type Finish = Extract<StreamPart, { type: 'finish' }>
type Block = Extract<ReplyPart, { type: 'text' | 'reasoning' }>
type BlockPart = Extract<StreamPart, { type: `${Block['type']}-${string}` }>

export interface Reply {
  content: ReplyPart[]
  finish: Finish['finishReason']['unified']
  /** The size of the request and the reply together, or 0 if the provider did not say. */
  tokens: number
}

export type OnChunk = (chunk: { type: Block['type']; messageId: string; text: string }) => Promise<void>

/** Collects a whole reply, or throws. No tool call leaves here before the stream has ended well. */
export async function readReply({ stream }: ModelStream, onChunk?: OnChunk): Promise<Reply> {
  const content: ReplyPart[] = []
  const blocks = new Map<string, { block: Block; messageId: string }>()
  let finish: Finish | undefined

  async function extend(type: Block['type'], part: BlockPart): Promise<void> {
    const key = `${type}:${part.id}`
    let open = blocks.get(key)
    if (!open || part.type.endsWith('-start')) {
      open = { block: { type, text: '' }, messageId: randomUUID() }
      blocks.set(key, open)
      content.push(open.block)
    }
    // Signatures and encrypted reasoning arrive as metadata, and must go back with the block.
    if (part.providerMetadata) open.block.providerOptions = part.providerMetadata
    if (!('delta' in part) || !part.delta) return
    open.block.text += part.delta
    await onChunk?.({ type, messageId: open.messageId, text: part.delta })
  }

  for await (const part of stream as unknown as AsyncIterable<StreamPart>) {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
        await extend('text', part)
        break
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        await extend('reasoning', part)
        break
      case 'tool-call': {
        const { type, toolCallId, toolName, providerMetadata: providerOptions } = part
        content.push({ type, toolCallId, toolName, input: parseInput(part.input), providerOptions })
        break
      }
      case 'finish':
        finish = part
        break
      case 'error':
        throw part.error
      default:
    }
  }

  // Provider packages make up a finish, with no raw reason, for a stream that simply stops.
  if (!finish || (finish.finishReason.unified === 'other' && !finish.finishReason.raw)) {
    throw new ModelFailure("The model's reply ended before it was complete.", 'retry')
  }
  if (finish.finishReason.unified === 'error') {
    throw new ModelFailure(`The model gave up on its reply (${finish.finishReason.raw}).`, 'retry')
  }
  return {
    // Anthropic refuses a request that holds a blank text block.
    content: content.filter((part) => part.type !== 'text' || part.text.trim()),
    finish: finish.finishReason.unified,
    tokens: (finish.usage.inputTokens.total ?? 0) + (finish.usage.outputTokens.total ?? 0),
  }
}

/** Input that is not a JSON object is kept as the text it came in, so that the call can be refused. */
function parseInput(text: string): unknown {
  try {
    const input: unknown = JSON.parse(text.trim() || '{}')
    return typeof input === 'object' && input && !Array.isArray(input) ? input : text
  } catch {
    return text
  }
}
