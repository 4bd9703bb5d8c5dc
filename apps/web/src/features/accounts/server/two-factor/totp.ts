import { randomBytes } from 'node:crypto'
import type { Prisma } from '@paddock/db/client'
import { Secret, TOTP } from 'otpauth'
import type { Cipher } from '@/platform/crypto/cipher'
import { hashToken } from '@/platform/crypto/tokens'

const STEP_MS = 30_000
const RECOVERY_CODES = 10

const contextOf = (userId: string): string => `totp ${userId}`

/** `secret` is for typing in, and `uri` for a QR code. */
export function newTotp(
  cipher: Cipher,
  user: { id: string; email: string },
): { sealed: string; secret: string; uri: string } {
  const totp = new TOTP({ issuer: 'Paddock', label: user.email, secret: new Secret({ size: 20 }) })
  const secret = totp.secret.base32
  return { sealed: cipher.seal(secret, contextOf(user.id)), secret, uri: totp.toString() }
}

/** The step whose code this is, allowing one step of clock drift either way. Null if it is none of them. */
export function stepOf(cipher: Cipher, userId: string, sealed: string, code: string): number | null {
  const timestamp = Date.now()
  const token = code.replaceAll(/\s/g, '')
  if (!/^\d{6}$/.test(token)) return null
  const totp = new TOTP({ secret: cipher.open(sealed, contextOf(userId)) })
  const drift = totp.validate({ token, timestamp, window: 1 })
  return drift === null ? null : Math.floor(timestamp / STEP_MS) + drift
}

/** 80 random bits each, so a fast hash is enough. */
export function newRecoveryCodes(): string[] {
  return Array.from({ length: RECOVERY_CODES }, () =>
    randomBytes(10)
      .toString('hex')
      .replaceAll(/.{5}(?!$)/g, '$&-'),
  )
}

export function hashRecoveryCode(code: string): string {
  return hashToken(code.toLowerCase().replaceAll(/[\s-]/g, ''))
}

export async function resealTotp(tx: Prisma.TransactionClient, from: Cipher, to: Cipher): Promise<number> {
  const users = await tx.user.findMany({ where: { sealedTotp: { not: null } } })
  for (const { id, sealedTotp } of users) {
    const secret = from.open(sealedTotp ?? '', contextOf(id))
    await tx.user.update({ where: { id }, data: { sealedTotp: to.seal(secret, contextOf(id)) } })
  }
  return users.length
}

export const NO_TWO_FACTOR = { sealedTotp: null, totpStep: null, recoveryHashes: [] }
