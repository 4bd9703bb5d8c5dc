export interface CappedOutput {
  add: (bytes: Buffer) => void
  text: () => string
}

/** Keeps the start and the end of a stream of any length, in constant memory. */
export function cappedOutput(maxBytes: number): CappedOutput {
  const half = maxBytes / 2
  let head = Buffer.alloc(0)
  let tail = Buffer.alloc(0)
  let total = 0
  return {
    add(bytes) {
      total += bytes.length
      const room = half - head.length
      if (room > 0) head = Buffer.concat([head, bytes.subarray(0, room)])
      tail = Buffer.concat([tail, bytes.subarray(room).subarray(-half)]).subarray(-half)
    },
    text() {
      if (total <= maxBytes) return Buffer.concat([head, tail]).toString()
      return `${head.toString()}\n[${total - maxBytes} bytes left out]\n${tail.toString()}`
    },
  }
}
