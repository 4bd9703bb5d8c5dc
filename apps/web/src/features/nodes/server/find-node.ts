import { PaddockError } from '@paddock/contracts/errors'
import type { Node } from '@paddock/db/client'
import type { Scope } from '@/platform/scope'

export async function findNode({ db }: Scope, name: string): Promise<Node> {
  const node = await db.node.findFirst({ where: { name } })
  if (node) return node
  throw new PaddockError(
    'not_found',
    `There is no node named "${name}". \`paddock node list\` shows the ones there are.`,
  )
}
