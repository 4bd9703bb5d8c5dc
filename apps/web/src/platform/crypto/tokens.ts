import { createHash, randomBytes } from 'node:crypto'

/** The prefix lets logs redact a token, and secret scanners spot one. */
export function newToken(kind: string): { token: string; hash: string } {
  const token = `pdk_${kind}_${randomBytes(32).toString('base64url')}`
  return { token, hash: hashToken(token) }
}

/** Tokens are 256 random bits, so a fast hash is enough. */
export function hashToken(token: string): string {
  return createHash('sha256').update(token.trim()).digest('hex')
}
