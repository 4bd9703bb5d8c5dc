// Runs in an install's sandbox: unpack URL SHA256 STRIP. Nothing is unpacked before the whole archive's hash holds.
import { createHash } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { extract } from 'tar'

const MB = 1024 * 1024
const MAX_BYTES = 2048 * MB
const REPORT_BYTES = 10 * MB

async function unpack(url: string, sha256: string, strip: number): Promise<void> {
  const { ok, status, body } = await fetch(url)
  if (!ok || !body) throw new Error(`${url} answered with status ${status}.`)

  const file = join(homedir(), 'archive')
  const hash = createHash('sha256')
  await pipeline(async function* download() {
    let bytes = 0
    for await (const chunk of body as AsyncIterable<Uint8Array>) {
      if ((bytes % REPORT_BYTES) + chunk.length >= REPORT_BYTES)
        process.stderr.write(`${Math.round(bytes / MB)} MB\n`)
      bytes += chunk.length
      if (bytes > MAX_BYTES) throw new Error('An archive may be at most 2 GB.')
      hash.update(chunk)
      yield chunk
    }
  }, createWriteStream(file))

  const found = hash.digest('hex')
  if (found !== sha256)
    throw new Error(`The hash is wrong: ${url} has the SHA-256 ${found}, and not ${sha256}.`)
  await extract({ file, strip, strict: true })
}

const [url = '', sha256 = '', strip] = process.argv.slice(2)
unpack(url, sha256, Number(strip)).catch((error: unknown) => {
  for (let cause = error; cause instanceof Error; cause = cause.cause)
    process.stderr.write(`${cause.message}\n`)
  process.exit(1)
})
