import type { Prisma, Secret } from '@paddock/db/client'
import type { Cipher } from '@/platform/crypto/cipher'

type Place = Pick<Secret, 'teamId' | 'name' | 'hosts'>

/** A value is sealed to its team, name and hosts: editing the row cannot send it anywhere else. */
function contextOf({ teamId, name, hosts }: Place): string {
  return `secret ${teamId} ${name} ${hosts.join(' ')}`
}

export function sealValue(cipher: Cipher, place: Place, value: string): string {
  return cipher.seal(value, contextOf(place))
}

export function openValue(cipher: Cipher, secret: Secret): string {
  return cipher.open(secret.sealedValue ?? '', contextOf(secret))
}

export async function resealSecrets(tx: Prisma.TransactionClient, from: Cipher, to: Cipher): Promise<number> {
  const secrets = await tx.secret.findMany({ where: { sealedValue: { not: null } } })
  for (const secret of secrets) {
    const sealedValue = sealValue(to, secret, openValue(from, secret))
    await tx.secret.update({ where: { id: secret.id }, data: { sealedValue } })
  }
  return secrets.length
}
