import { PaddockError } from '@paddock/contracts/errors'
import { nameSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { accessViewer, notYours } from '@/features/teams/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import { knownTo, nameAgents, oversees } from '@/platform/authz/grants'
import { procedure, router } from '@/platform/trpc'
import { findSecret } from './find-secret'

export const secretsRouter = router({
  /** A value is write-only: nothing here holds any part of one. */
  list: procedure('secret.read').query(async ({ ctx: { scope } }) => {
    const known = knownTo(scope.actor)
    const secrets = await scope.db.secret.findMany({
      where: known,
      orderBy: { name: 'asc' },
      include: { agents: { where: { agent: known }, select: { agent: { select: { name: true } } } } },
    })
    const accessTo = await accessViewer(scope)
    return secrets.map((secret) => ({
      name: secret.name,
      hosts: secret.hosts,
      hasValue: secret.sealedValue !== null,
      changedAt: secret.changedAt.toISOString(),
      lastUsedAt: secret.lastUsedAt?.toISOString() ?? null,
      agents: secret.agents.map(({ agent }) => agent.name).toSorted(),
      access: accessTo('secret', secret),
    }))
  }),

  remove: procedure('secret.manage')
    .input(z.object({ name: nameSchema }))
    .mutation(({ ctx, input: { name } }) =>
      ctx.scope.transact(async (tx) => {
        const secret = await findSecret(tx, name)
        if (secret.ownerId !== tx.actor.id && !oversees(tx.actor))
          throw await notYours(tx, secret, `remove secret ${name}`)
        const where = { secrets: { some: { secretId: secret.id } } }
        const users = await tx.db.agent.findMany({ where })
        if (users.length > 0) {
          const names = nameAgents(tx.actor, users)
          throw new PaddockError(
            'conflict',
            `Secret ${name} is used by ${names}. Take it out of their specs first.`,
          )
        }
        await tx.db.secret.delete({ where: { id: secret.id } })
        await audit(tx, 'secret.remove', name)
        announce(tx, 'secrets')
      }),
    ),
})
