import { createReadStream } from 'node:fs'
import { readFile, readdir, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'
import * as z from 'zod'
import { checkImageSize, imageType, toImage } from './image'
import { MAX_OUTPUT, type Tool, type ToolResult, defineTool } from './tool'

const MAX_LINES = 2000
const MAX_LINE_LENGTH = 2000
const SNIFFED_BYTES = 8000

interface Range {
  offset: number
  limit: number
}

export function readTool(cwd: string): Tool {
  return defineTool({
    name: 'read',
    kind: 'read',
    description:
      'Reads a text file as numbered lines, shows a PNG, JPEG, GIF or WebP image, or lists a folder. ' +
      'The number and the tab before each line are not part of the file.',
    input: z.object({
      path: z.string().min(1).describe('Absolute, or relative to the project folder.'),
      offset: z.number().min(0).optional().describe('The first line to read, counted from 1.'),
      limit: z
        .number()
        .min(1)
        .optional()
        .describe(`How many lines. The default and the most is ${MAX_LINES}.`),
    }),
    title: ({ path }) => `Read ${path}`,
    prepare({ path, offset = 1, limit = MAX_LINES }) {
      const file = resolve(cwd, path)
      const range = { offset, limit: Math.min(limit, MAX_LINES) }
      return { file, run: (signal) => read(file, range, signal) }
    },
  })
}

async function read(path: string, range: Range, signal: AbortSignal): Promise<ToolResult> {
  const stats = await stat(path)
  if (stats.isDirectory()) {
    const entries = await readdir(path, { withFileTypes: true })
    const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name)).sort()
    return { text: (await page(names, range, (name) => name)) || '[The folder is empty]' }
  }
  if (!stats.isFile()) throw new Error(`${path} is a pipe, socket or device, not a file.`)

  const start = await buffer(createReadStream(path, { end: SNIFFED_BYTES }))
  if (imageType(start)) {
    checkImageSize(stats.size)
    const image = toImage(await readFile(path))
    return { text: `[An image: ${image.mediaType}, ${stats.size} bytes]`, images: [image] }
  }
  if (start.includes(0)) {
    throw new Error(
      `${path} is binary or UTF-16 (${stats.size} bytes). Inspect or convert it with a command.`,
    )
  }
  const text = await page(linesOf(path, signal), range, (line, number) => `${number}\t${shorten(line)}`)
  return { text: text || '[The file is empty]' }
}

async function page(
  lines: Iterable<string> | AsyncIterable<string>,
  { offset, limit }: Range,
  format: (line: string, number: number) => string,
): Promise<string> {
  const shown: string[] = []
  let length = 0
  let number = 0
  for await (const line of lines) {
    if (++number < offset) continue
    const formatted = format(line, number)
    length += formatted.length + 1
    if (shown.length >= limit || length > MAX_OUTPUT) {
      shown.push(`[There is more. Continue with offset ${number}]`)
      break
    }
    shown.push(formatted)
  }
  if (number > 0 && number < offset) throw new Error(`Offset ${offset} is past the last line, ${number}.`)
  return shown.join('\n')
}

/** Unlike `readline`, holds no more of an endless line than will be shown. */
async function* linesOf(path: string, signal: AbortSignal): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  let rest = ''
  for await (const chunk of createReadStream(path, { signal }) as AsyncIterable<Buffer>) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r?\n/)
    rest = lines.pop()?.slice(0, MAX_LINE_LENGTH + 1) ?? ''
    yield* lines
  }
  rest += decoder.decode()
  if (rest) yield rest
}

function shorten(line: string): string {
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH).toWellFormed()} [line cut]` : line
}
