import { fileURLToPath } from 'node:url'
import type { ContentBlock } from '@agentclientprotocol/sdk'
import { messageOf } from '@paddock/contracts/errors'
import type { Block, Context } from './dsh'

const text = (words: string): Block => ({ type: 'text', text: words })

/** The harness joins a message's texts with nothing between them, hence the line breaks. */
export function readPrompt(context: Context, prompt: ContentBlock[]): Promise<Block[]> {
  async function read(block: ContentBlock): Promise<Block> {
    if (block.type === 'text') return text(block.text)
    if (block.type === 'resource_link') return text(`\n\nAttached file: ${fileURLToPath(block.uri)}`)
    if (block.type !== 'image') throw new Error(`DeepSeek Harness takes no ${block.type} in a message.`)
    try {
      const image = { data: Buffer.from(block.data, 'base64'), mediaType: block.mimeType }
      return { type: 'image', attachment: await context.attachments.saveImage(image) }
    } catch (error) {
      return text(`\nThis image cannot be shown to you: ${messageOf(error)}`)
    }
  }
  return Promise.all(prompt.map(read))
}
