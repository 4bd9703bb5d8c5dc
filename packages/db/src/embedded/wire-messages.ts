/** Yields a Postgres client's messages whole. Until `started()`, they are the kind that has no type byte. */
export async function* clientMessages(
  source: AsyncIterable<Buffer>,
  started: () => boolean,
): AsyncGenerator<Buffer> {
  let parts: Buffer[] = []
  let held = 0
  let needed = 0
  for await (const chunk of source) {
    parts.push(chunk)
    held += chunk.length
    // Joining only once the whole message is here keeps a large one linear.
    if (held < needed) continue
    let buffer = Buffer.concat(parts)
    for (;;) {
      const header = started() ? 1 : 0
      needed = header + (buffer.length < header + 4 ? 4 : Math.max(4, buffer.readInt32BE(header)))
      if (buffer.length < needed) break
      yield buffer.subarray(0, needed)
      buffer = buffer.subarray(needed)
    }
    parts = [buffer]
    held = buffer.length
  }
}

export function* serverMessages(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length;) {
    const end = start + 1 + bytes.readInt32BE(start + 1)
    yield bytes.subarray(start, end)
    start = end
  }
}

export function typeOf(message: Buffer): string {
  return message.toString('latin1', 0, 1)
}
