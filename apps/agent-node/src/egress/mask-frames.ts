import { Transform } from 'node:stream'
import { createEchoMask } from './echo-mask'

const FIN = 0x80
const RESERVED = 0x70
const OPCODE = 0x0f
const CONTROL = 0x08
const MASKED = 0x80
const MAX_SHORT = 125

interface Head {
  first: number
  headBytes: number
  length: number
}

/** Undefined until all of it has come. */
function readHead(bytes: Buffer): Head | undefined {
  const [first, second] = bytes
  if (first === undefined || second === undefined) return undefined
  if (first & RESERVED || second & MASKED || (first & CONTROL && second > MAX_SHORT))
    throw new Error('The host sent a WebSocket frame that cannot be checked for secrets.')
  if (second <= MAX_SHORT) return { first, headBytes: 2, length: second }
  const headBytes = second === 126 ? 4 : 10
  if (bytes.length < headBytes) return undefined
  return {
    first,
    headBytes,
    length: second === 126 ? bytes.readUInt16BE(2) : Number(bytes.readBigUInt64BE(2)),
  }
}

function frame(first: number, payload: Buffer): Buffer {
  const { length } = payload
  if (length <= MAX_SHORT) return Buffer.concat([Buffer.of(first, length), payload])
  const head = length < 0x1_00_00 ? Buffer.of(first, 126, 0, 0) : Buffer.of(first, 127, ...Buffer.alloc(8))
  if (head.length === 4) head.writeUInt16BE(length, 2)
  else head.writeBigUInt64BE(BigInt(length), 2)
  return Buffer.concat([head, payload])
}

/**
 * Masks values in what a WebSocket server sends. A value may span frames, so messages are cut into frames
 * afresh, which RFC 6455 lets a proxy do where no extension is in use.
 */
export function maskFrames(spellings: string[]): Transform {
  const [message, control] = [createEchoMask(spellings), createEchoMask(spellings)]
  let unread: Buffer = Buffer.alloc(0)
  /** The data frame that is being read. */
  let open: { first: number; left: number } | undefined

  function take(count: number): Buffer {
    const taken = unread.subarray(0, count)
    unread = unread.subarray(taken.length)
    return taken
  }

  function next(): Buffer | undefined {
    if (!open) {
      const head = readHead(unread)
      if (!head) return undefined
      if (head.first & CONTROL && unread.length < head.headBytes + head.length) return undefined
      take(head.headBytes)
      if (head.first & CONTROL) return frame(head.first, control.push(take(head.length), true))
      open = { first: head.first, left: head.length }
    }
    if (open.left > 0 && unread.length === 0) return undefined
    const { first } = open
    const piece = take(open.left)
    const left = open.left - piece.length
    const isLast = left === 0 && Boolean(first & FIN)
    open = left > 0 ? { first: first & FIN, left } : undefined
    return frame((isLast ? FIN : 0) | (first & OPCODE), message.push(piece, isLast))
  }

  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      unread = Buffer.concat([unread, chunk])
      try {
        for (let ready = next(); ready; ready = next()) this.push(ready)
      } catch (error) {
        return done(error as Error)
      }
      done()
    },
  })
}
