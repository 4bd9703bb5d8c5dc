import { issueOwnerReset } from '@/features/setup/server'
import { type Placement, readSettings } from '@/platform/config'
import { openDatabase } from '@/platform/db/open-database'
import { createLog } from '@/platform/log'

/** `paddock admin reset-owner`. It works whether or not the server is running. */
export async function resetOwner(
  place: Pick<Placement, 'home' | 'packageRoot'>,
  email?: string,
): Promise<{ email: string; url: string }> {
  const settings = readSettings(process.env)
  const { db, close } = await openDatabase({ ...place, settings }, createLog('error'), { share: true })
  try {
    const reset = await issueOwnerReset(db, email)
    const { publicUrl } = await db.installation.findFirstOrThrow()
    return { email: reset.email, url: (settings.PADDOCK_PUBLIC_URL ?? publicUrl) + reset.path }
  } finally {
    await close()
  }
}
