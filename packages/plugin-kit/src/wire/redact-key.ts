const MASK = '[redacted]'

/** Anything shorter is a placeholder such as `ollama`, and masking it would corrupt ordinary replies. */
const MIN_KEY_LENGTH = 8

export interface Redactor {
  /** Returns all that is safe to pass on. It holds back only bytes that could be the start of the key. */
  push: (chunk: Uint8Array) => Uint8Array
  /** What was held back. Only for a stream that ended whole: a cut one may have stopped inside the key. */
  flush: () => Uint8Array
}

export function redactText(text: string, key: string | undefined): string {
  return spellingsOf(key).reduce((result, spelling) => result.replaceAll(spelling, MASK), text)
}

export function createRedactor(key: string | undefined): Redactor {
  // One stage for each spelling, so that the result is that of `redactText` wherever the chunks are cut.
  const stages = spellingsOf(key).map((spelling) => ({ spelling, held: '' }))
  const pass = (input: string, isLast: boolean): Uint8Array => {
    let text = input
    for (const stage of stages) {
      const parts = (stage.held + text).split(stage.spelling)
      const tail = parts.pop() ?? ''
      const safeLength = isLast ? tail.length : possibleStart(tail, stage.spelling)
      stage.held = tail.slice(safeLength)
      text = [...parts, tail.slice(0, safeLength)].join(MASK)
    }
    return Buffer.from(text, 'latin1')
  }
  // Latin-1 maps bytes to characters one to one, so a chunk cut inside a UTF-8 character is unharmed.
  return {
    push: (chunk) => pass(Buffer.from(chunk).toString('latin1'), false),
    flush: () => pass('', true),
  }
}

/** The key as itself, in a JSON string (where some servers escape slashes), and in a URL. */
function spellingsOf(given: string | undefined): string[] {
  const key = given?.trim().toWellFormed() ?? ''
  if (key.length < MIN_KEY_LENGTH) return []
  const inJson = JSON.stringify(key).slice(1, -1)
  return [...new Set([key, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(key)])]
}

function possibleStart(text: string, spelling: string): number {
  let start = Math.max(0, text.length - spelling.length + 1)
  while (!spelling.startsWith(text.slice(start))) start += 1
  return start
}
