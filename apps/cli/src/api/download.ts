import { createWriteStream } from 'node:fs'
import { rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { PaddockError, messageOf } from '@paddock/contracts/errors'
import { printData } from '../terminal/output'

const chunksOf = (response: Response): AsyncIterable<Uint8Array> =>
  response.body as unknown as AsyncIterable<Uint8Array>

function brokeOff(cause: unknown): PaddockError {
  return new PaddockError('unavailable', `The download failed (${messageOf(cause)}). Try again.`, { cause })
}

export async function printDownload(response: Response): Promise<void> {
  try {
    if (!process.stdout.isTTY) return await pipeline(chunksOf(response), process.stdout, { end: false })
    const decoder = new TextDecoder()
    for await (const chunk of chunksOf(response)) printData(decoder.decode(chunk, { stream: true }))
  } catch (cause) {
    throw brokeOff(cause)
  }
}

/** The file appears whole or not at all. Returns its size. */
export async function saveDownload(response: Response, path: string): Promise<number> {
  const draft = join(dirname(path), `.paddock-download-${process.pid}`)
  try {
    await pipeline(chunksOf(response), createWriteStream(draft, { flags: 'wx' }))
    await rename(draft, path)
    return (await stat(path)).size
  } catch (cause) {
    await rm(draft, { force: true })
    throw brokeOff(cause)
  }
}
