import { PaddockError } from '@paddock/contracts/errors'
import type { Node, Provider } from '@paddock/db/client'
import type { Scope } from '@/platform/scope'

export type PlacedProvider = Provider & { node: Node | null }

export async function findProvider({ db }: Scope, name: string): Promise<PlacedProvider> {
  const provider = await db.provider.findFirst({ where: { name }, include: { node: true } })
  if (provider) return provider
  throw new PaddockError(
    'not_found',
    `There is no provider named "${name}". Add it first, or see \`paddock provider list\`.`,
  )
}
