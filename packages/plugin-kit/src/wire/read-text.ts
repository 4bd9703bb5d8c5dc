import { createRedactor } from './redact-key'

/** As much of a body as arrives, up to about `maxBytes`, without the key. */
export async function readText(
  response: Response,
  key: string | undefined,
  maxBytes: number,
): Promise<string> {
  const reader = response.body?.getReader()
  if (!reader) return ''
  const redactor = createRedactor(key)
  const chunks: Uint8Array[] = []
  try {
    for (let size = 0; size <= maxBytes;) {
      const { done, value } = await reader.read()
      chunks.push(done ? redactor.flush() : redactor.push(value))
      if (done) break
      size += value.length
    }
    await reader.cancel()
  } catch {
    // The status of a reply whose body broke off is still worth reporting.
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}
