import { fileURLToPath } from 'node:url'
import type { ContentBlock } from '@agentclientprotocol/sdk'
import { errorMessage } from '../error-message'
import { type Image, toImage } from '../tools/image'

/** A message as the model will see it. An attachment is named by its path, for the model to read if it needs to. */
export function readPrompt(blocks: ContentBlock[]): { text: string; images: Image[] } {
  const images: Image[] = []
  const texts = blocks.flatMap((block) => {
    switch (block.type) {
      case 'text':
        return [block.text]
      case 'resource_link':
        return [`[Attached: ${block.uri.startsWith('file:') ? fileURLToPath(block.uri) : block.uri}]`]
      case 'image':
        try {
          images.push(toImage(Buffer.from(block.data, 'base64')))
          return []
        } catch (error) {
          return [`[An attached image was left out. ${errorMessage(error)}]`]
        }
      default:
        throw new Error(`This harness does not take ${block.type} content. Attach it as a file.`)
    }
  })
  const text = texts.join('\n\n').toWellFormed()
  return { text: text.trim() ? text : '[A message with no text]', images }
}
