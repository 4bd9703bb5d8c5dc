import { PaddockError } from '@paddock/contracts/errors'
import type { Config } from '@/platform/config'
import type { Platform } from '@/platform/platform'
import { checkPassword } from './check-password'
import { type Client, startSession } from './start-session'
import { checkCode } from './two-factor/check-code'

export function requirePasswordsOn({ settings }: Config): void {
  if (settings.PADDOCK_PASSWORDS) return
  throw new PaddockError(
    'forbidden',
    'Passwords are turned off on this server. Use single sign-on; for the CLI, run `paddock login URL` with no --email.',
  )
}

export async function signInWithPassword(
  platform: Platform,
  credentials: { email: string; password: string; code?: string },
  client: Client,
): Promise<{ userId: string; token: string }> {
  requirePasswordsOn(platform.config)
  const { address } = client
  const user = await checkPassword(platform, { ...credentials, address })
  const hasTwoFactor = user.totpStep !== null
  if (hasTwoFactor) await checkCode(platform, user, credentials.code, address)

  const method = hasTwoFactor ? 'password and code' : 'password'
  const token = await platform.db.$transaction((tx) => startSession(tx, { userId: user.id, method }, client))
  return { userId: user.id, token }
}
