import type { ReplyPart } from '../model/wire'
import type { Image } from '../tools/image'
import type { ToolResult } from '../tools/tool'

/** What the model is shown. */
export type Said =
  | { type: 'user'; text: string; images: Image[] }
  | { type: 'reply'; content: ReplyPart[]; tokens: number }
  | ({ type: 'result'; callId: string } & Omit<ToolResult, 'diff'>)

/** One line of a history file. */
export type Entry =
  | Said
  /** From here on, `text` stands for all but the last `kept` entries of the context. */
  | { type: 'summary'; text: string; kept: number }
  /** The provider refused an image. Left in the context, it would fail every later turn too. */
  | { type: 'images-dropped' }

export function hasImages(entry: Said): boolean {
  return entry.type !== 'reply' && Boolean(entry.images?.length)
}

/** The context after one more entry. It may be the same array, changed. */
export function applyEntry(context: Said[], entry: Entry): Said[] {
  switch (entry.type) {
    case 'summary': {
      // Reported sizes counted what has just gone.
      const kept = context
        .slice(context.length - entry.kept)
        .map((said) => (said.type === 'reply' ? { ...said, tokens: 0 } : said))
      return [{ type: 'user', text: entry.text, images: [] }, ...kept]
    }
    case 'images-dropped':
      return context.map((said) =>
        said.type !== 'reply' && hasImages(said)
          ? { ...said, images: [], text: `${said.text}\n[An image was here. The model provider refused it.]` }
          : said,
      )
    default:
      context.push(entry)
      return context
  }
}

/** The ids of the last reply's calls that have no result. */
export function unansweredCalls(context: Said[]): string[] {
  const [reply, ...results] = context.slice(context.findLastIndex((said) => said.type !== 'result'))
  if (reply?.type !== 'reply') return []
  return reply.content
    .flatMap((part) => (part.type === 'tool-call' ? [part.toolCallId] : []))
    .filter((id) => !results.some((said) => said.type === 'result' && said.callId === id))
}
