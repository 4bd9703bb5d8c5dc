import { PaddockError } from '@paddock/contracts/errors'
import type { Secret } from '@paddock/db/client'
import type { MemberScope } from '@/platform/authz/authorize'
import { knownTo } from '@/platform/authz/grants'

export async function findSecret({ db, actor }: MemberScope, name: string): Promise<Secret> {
  const secret = await db.secret.findFirst({ where: { name, ...knownTo(actor) } })
  if (secret) return secret
  throw new PaddockError(
    'not_found',
    `No secret named "${name}" is yours or shared with you. Set it with \`paddock secret set ${name}\`.`,
  )
}
