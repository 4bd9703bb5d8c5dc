import type { Prisma, Provider } from '@paddock/db/client'
import type { ProviderAccess } from '@paddock/plugin-kit/provider'
import type { Cipher } from '@/platform/crypto/cipher'
import type { Scope } from '@/platform/scope'

/** A key is sealed to its team and its URL: editing the row cannot send it anywhere else. */
function context(teamId: string, baseUrl: string): string {
  return `provider key ${teamId} ${baseUrl}`
}

export function sealKey(
  { cipher, teamId }: Scope,
  baseUrl: string,
  key: string | null | undefined,
): string | null {
  return key ? cipher.seal(key, context(teamId, baseUrl)) : null
}

export function accessTo({ cipher, teamId }: Scope, { name, baseUrl, sealedKey }: Provider): ProviderAccess {
  return { name, baseUrl, key: sealedKey ? cipher.open(sealedKey, context(teamId, baseUrl)) : undefined }
}

export async function resealProviderKeys(
  tx: Prisma.TransactionClient,
  from: Cipher,
  to: Cipher,
): Promise<number> {
  const providers = await tx.provider.findMany({ where: { sealedKey: { not: null } } })
  for (const { id, teamId, baseUrl, sealedKey } of providers) {
    const place = context(teamId, baseUrl)
    await tx.provider.update({
      where: { id },
      data: { sealedKey: to.seal(from.open(sealedKey ?? '', place), place) },
    })
  }
  return providers.length
}
