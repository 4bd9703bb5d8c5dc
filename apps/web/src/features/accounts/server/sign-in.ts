import type { Platform } from '@/platform/platform'
import { checkPassword } from './check-password'
import { type Client, startSession } from './start-session'

export async function signInWithPassword(
  platform: Platform,
  credentials: { email: string; password: string },
  client: Client,
): Promise<{ userId: string; token: string }> {
  const { id: userId } = await checkPassword(platform, { ...credentials, address: client.address })
  return { userId, token: await platform.db.$transaction((tx) => startSession(tx, { userId }, client)) }
}
