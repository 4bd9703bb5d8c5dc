import { randomInt } from 'node:crypto'
import { PaddockError } from '@paddock/contracts/errors'
import type { DeviceLogin } from '@paddock/db/client'
import type { Caller } from '@/platform/authz/actors'
import type { Visit } from '@/platform/authz/authorize'
import { hashToken, newToken } from '@/platform/crypto/tokens'
import type { Platform } from '@/platform/platform'
import type { RateLimit } from '@/platform/rate-limit'
import { auditAccount } from './audit-account'
import { startSession } from './start-session'

const LIFETIME_MS = 10 * 60_000
const STARTS: RateLimit = { name: 'device-start', attempts: 30, minutes: 15 }
const GUESSES: RateLimit = { name: 'device-guess', attempts: 20, minutes: 15 }
/** No vowels, so that no code spells a word. */
const ALPHABET = 'BCDFGHJKLMNPQRSTVWXZ'

export interface DeviceStart {
  /** The CLI's secret, with which it polls. */
  deviceCode: string
  /** For the person to compare between terminal and browser. */
  userCode: string
  url: string
  expiresAt: string
}

export async function startDeviceLogin({ platform, address }: Visit, label: string): Promise<DeviceStart> {
  await platform.limiter.consume(STARTS, address)
  const { token: deviceCode, hash } = newToken('device')
  const letters = Array.from({ length: 8 }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('')
  const expiresAt = new Date(Date.now() + LIFETIME_MS)
  await platform.db.deviceLogin.create({
    data: { deviceCodeHash: hash, userCode: letters, label, address, expiresAt },
  })
  const userCode = `${letters.slice(0, 4)}-${letters.slice(4)}`
  return {
    deviceCode,
    userCode,
    url: `${platform.config.publicUrl}/device?code=${userCode}`,
    expiresAt: expiresAt.toISOString(),
  }
}

export async function findDeviceLogin(
  { db, limiter }: Platform,
  caller: Caller,
  code: string,
): Promise<DeviceLogin> {
  const refund = await limiter.consume(GUESSES, caller.user.id)
  const userCode = code.toUpperCase().replaceAll(/[^A-Z]/g, '')
  const login = await db.deviceLogin.findUnique({
    where: { userCode, userId: null, denied: false, expiresAt: { gt: new Date() } },
  })
  if (!login)
    throw new PaddockError('not_found', 'No sign-in is waiting under that code. Run `paddock login` again.')
  await refund()
  return login
}

export async function answerDeviceLogin(
  platform: Platform,
  caller: Caller,
  code: string,
  allow: boolean,
): Promise<void> {
  const { id, label } = await findDeviceLogin(platform, caller, code)
  const userId = caller.user.id
  await platform.db.$transaction(async (tx) => {
    const { count } = await tx.deviceLogin.updateMany({
      where: { id, userId: null, denied: false },
      data: allow ? { userId, teamId: caller.team?.id } : { denied: true },
    })
    if (count > 0)
      await auditAccount(tx, { userId, address: caller.address }, 'account.answer_device', { label, allow })
  })
}

/** The token, once, when the sign-in has been approved. Null while it waits. */
export async function collectDeviceLogin(
  { platform, address }: Visit,
  deviceCode: string,
): Promise<string | null> {
  const over = (): PaddockError =>
    new PaddockError('forbidden', 'The code has expired. Run `paddock login` again.')
  const login = await platform.db.deviceLogin.findUnique({ where: { deviceCodeHash: hashToken(deviceCode) } })
  if (!login || login.expiresAt < new Date()) throw over()
  if (login.denied) throw new PaddockError('forbidden', 'The sign-in was refused in the browser.')
  const { id, userId, teamId, label } = login
  if (!userId) return null
  return platform.db.$transaction(async (tx) => {
    if ((await tx.deviceLogin.deleteMany({ where: { id } })).count === 0) throw over()
    return startSession(tx, { userId, teamId, method: 'device' }, { kind: 'cli', label, address })
  })
}
