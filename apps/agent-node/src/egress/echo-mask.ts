import { Transform } from 'node:stream'

/** Overwrites values in a host's reply. Every length stays as it was, so no framing or offset breaks. */
export interface EchoMask {
  /** Returns what can be passed on now. With `isLast` that is everything, and the mask can be used again. */
  push: (chunk: Buffer, isLast: boolean) => Buffer
}

const EMPTY = Buffer.alloc(0)
const FIRST_PRINTABLE = 0x20

/**
 * A value that goes in a header has no control character, so only what follows the last one is held back.
 * Holding just what matches a value's start would let an agent guess it, byte by byte, from the pauses.
 */
function heldFrom(bytes: Buffer, longest: number): number {
  const earliest = Math.max(0, bytes.length - Math.max(0, longest - 1))
  let start = bytes.length
  while (start > earliest && (bytes[start - 1] ?? 0) >= FIRST_PRINTABLE) start -= 1
  return start
}

export function createEchoMask(spellings: string[]): EchoMask {
  const needles = spellings.map((spelling) => Buffer.from(spelling))
  const longest = Math.max(0, ...needles.map(({ length }) => length))
  // Both are kept, because one value may overlap another that is already masked.
  let held = { given: EMPTY, masked: EMPTY }
  return {
    push(chunk, isLast) {
      const given = Buffer.concat([held.given, chunk])
      const masked = Buffer.concat([held.masked, chunk])
      for (const needle of needles) {
        for (let at = given.indexOf(needle); at !== -1; at = given.indexOf(needle, at + needle.length)) {
          masked.fill('*', at, at + needle.length)
        }
      }
      const cut = isLast ? given.length : heldFrom(given, longest)
      held = { given: given.subarray(cut), masked: masked.subarray(cut) }
      return masked.subarray(0, cut)
    },
  }
}

export function maskHeaders(raw: string[], spellings: string[]): string[] {
  const mask = createEchoMask(spellings)
  return raw.map((text) => mask.push(Buffer.from(text, 'latin1'), true).toString('latin1'))
}

/** A body that is cut off loses what was held, as it may have stopped inside a value. */
export function maskBody(spellings: string[]): Transform {
  const mask = createEchoMask(spellings)
  return new Transform({
    transform: (chunk: Buffer, _encoding, done) => done(null, mask.push(chunk, false)),
    flush: (done) => done(null, mask.push(EMPTY, true)),
  })
}
