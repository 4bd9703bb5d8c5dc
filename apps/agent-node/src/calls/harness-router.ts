import { idSchema, nameSchema } from '@paddock/contracts/names'
import { outsideHarnessSchema } from '@paddock/contracts/outside-harness'
import { z } from 'zod'
import { t } from './call-base'

const order = z.object({ name: nameSchema, outside: outsideHarnessSchema.optional() })
const ofAgent = z.object({ agentId: idSchema })

export const harnessRouter = t.router({
  install: t.procedure.input(order).mutation(({ ctx, input }) => ctx.harnesses.install(input)),
  check: t.procedure.input(order).mutation(({ ctx, input }) => ctx.harnesses.check(input)),
  lastCheck: t.procedure
    .input(z.object({ name: nameSchema }))
    .query(({ ctx, input }) => ctx.harnesses.lastCheck(input.name)),
  stopAll: t.procedure.mutation(({ ctx }) => ctx.harnesses.stopAll()),
  installs: t.procedure.query(({ ctx }) => ctx.listInstalls()),
})

export const signInRouter = t.router({
  start: t.procedure
    .input(ofAgent.extend({ action: z.enum(['sign-in', 'sign-out']) }))
    .mutation(({ ctx, input }) => ctx.signIns.start(input.agentId, input.action)),
  read: t.procedure.input(ofAgent).query(({ ctx, input }) => ctx.signIns.read(input.agentId)),
  answer: t.procedure
    .input(ofAgent.extend({ line: z.string() }))
    .mutation(({ ctx, input }) => ctx.signIns.answer(input.agentId, input.line)),
  cancel: t.procedure.input(ofAgent).mutation(({ ctx, input }) => ctx.signIns.cancel(input.agentId)),
})
