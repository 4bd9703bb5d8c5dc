import { ReadableStream as WebStream } from 'node:stream/web'
import contentDisposition from 'content-disposition'
import { stringify } from 'csv-stringify/sync'

/** Serves text as a file, making it no faster than it is read. */
export function download(name: string, mediaType: string, parts: AsyncIterable<string>): Response {
  return new Response(WebStream.from(parts).pipeThrough(new TextEncoderStream() as never) as ReadableStream, {
    headers: {
      'content-type': `${mediaType}; charset=utf-8`,
      'content-disposition': contentDisposition(name),
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'private, no-store',
    },
  })
}

/** CSV that a spreadsheet opens as UTF-8, and in which no text is taken for a formula. */
export async function* csv<Row extends object>(
  columns: (keyof Row & string)[],
  pages: AsyncIterable<Row[]>,
): AsyncGenerator<string> {
  const options = {
    record_delimiter: 'windows',
    escape_formulas: true,
    quoted_match: /[\r\n;\t]/,
    cast: { boolean: String },
  } as const
  yield stringify([columns], { ...options, bom: true })
  for await (const rows of pages) yield stringify(rows, { ...options, columns })
}

export async function* jsonLines(pages: AsyncIterable<object[]>): AsyncGenerator<string> {
  for await (const rows of pages) yield rows.map((row) => `${JSON.stringify(row)}\n`).join('')
}
