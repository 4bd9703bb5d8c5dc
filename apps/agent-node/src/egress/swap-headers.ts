import { PaddockError } from '@paddock/contracts/errors'
import type { Swap } from './proxy-secrets'

export interface Swapped {
  /** Raw: names and values in turn. */
  headers: string[]
  /** The secrets that went in. */
  names: Set<string>
  /** Basic credentials that now hold one. */
  credentials: string[]
}

/** Puts values in place of placeholders, in header values and inside Basic credentials. */
export function swapHeaders(raw: string[], swaps: Swap[]): Swapped {
  const names = new Set<string>()
  const credentials: string[] = []

  // Node reads and writes headers as Latin-1, one character to a byte.
  const fill = (text: string): string =>
    swaps.reduce((result, { name, placeholder, value }) => {
      if (!result.includes(placeholder)) return result
      if (/\p{Cc}/u.test(value)) {
        throw new PaddockError(
          'invalid',
          `The secret ${name} holds a line break or another control character, so it cannot go in a header. Set it again as one line.`,
        )
      }
      names.add(name)
      return result.replaceAll(placeholder, () => Buffer.from(value).toString('latin1'))
    }, text)

  function fillAuthorization(text: string): string {
    const [, scheme, encoded] = /^(basic +)([\w+/=]+)$/i.exec(text) ?? []
    if (!encoded) return fill(text)
    const given = Buffer.from(encoded, 'base64').toString('latin1')
    const filled = fill(given)
    if (filled === given) return text
    const credential = Buffer.from(filled, 'latin1').toString('base64')
    credentials.push(credential)
    return `${scheme}${credential}`
  }

  const headers = raw.map((text, index) => {
    if (index % 2 === 0) return text
    return raw[index - 1]?.toLowerCase() === 'authorization' ? fillAuthorization(text) : fill(text)
  })
  return { headers, names, credentials }
}
