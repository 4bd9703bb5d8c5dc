import type { AgentSpecInput } from '@paddock/contracts/agent-spec'
import { nameSchema } from '@paddock/contracts/names'
import { z } from 'zod'
import { callNode } from '@/features/nodes/server'
import { accessViewer } from '@/features/teams/server'
import { knownTo } from '@/platform/authz/grants'
import { pageSchema } from '@/platform/db/page'
import { procedure, router } from '@/platform/trpc'
import { agentView } from './agent-view'
import { applyAgent } from './apply-agent'
import { listEgress } from './egress-log'
import { WITH_PLACEMENT, findAgent, nodeOf } from './find-agent'
import { removeAgent } from './remove-agent'
import { setWanted } from './set-wanted'
import { parseToml } from './spec/read-spec'

const named = z.object({ name: nameSchema })

export const agentsRouter = router({
  list: procedure('agent.read').query(async ({ ctx: { scope } }) => {
    const agents = await scope.db.agent.findMany({
      where: knownTo(scope.actor),
      orderBy: { name: 'asc' },
      include: WITH_PLACEMENT,
    })
    const accessTo = await accessViewer(scope)
    return agents.map((agent) => agentView(scope, accessTo, agent))
  }),

  get: procedure('agent.read')
    .input(named)
    .query(async ({ ctx: { scope }, input }) =>
      agentView(scope, await accessViewer(scope), await findAgent(scope, input.name, 'know')),
    ),

  /** The spec as its author wrote it, without defaults: as TOML, and as data for the form. */
  spec: procedure('agent.configure')
    .input(named)
    .query(async ({ ctx, input }) => {
      const { source } = await findAgent(ctx.scope, input.name, 'configure')
      return { source, spec: parseToml(source) as AgentSpecInput }
    }),

  /** Returns once it is stored. The agent's status is `starting` until its node has taken it. */
  save: procedure('agent.configure')
    .input(
      z.object({
        from: z.union([
          z.object({ source: z.string() }),
          z.object({ spec: z.record(z.string(), z.unknown()) }),
        ]),
        target: z.union([z.enum(['apply', 'create']), z.object({ replace: nameSchema })]).default('apply'),
      }),
    )
    .mutation(({ ctx, input }) => applyAgent(ctx.scope, input.from, input.target)),

  start: procedure('agent.configure')
    .input(named)
    .mutation(({ ctx, input }) => setWanted(ctx.scope, input.name, 'running')),

  stop: procedure('agent.configure')
    .input(named)
    .mutation(({ ctx, input }) => setWanted(ctx.scope, input.name, 'stopped')),

  remove: procedure('agent.configure')
    .input(named)
    .mutation(({ ctx, input }) => removeAgent(ctx.scope, input.name)),

  /** The end of the agent's log on its node: wakes, sleeps, failures and the harness's stderr. */
  logs: procedure('agent.configure')
    .input(named.extend({ lines: z.int().min(1).max(5000).default(200) }))
    .query(async ({ ctx: { scope }, input }): Promise<string[]> => {
      const agent = await findAgent(scope, input.name, 'configure')
      return callNode(scope, nodeOf(agent), (node) =>
        node.logs.query({ agentId: agent.id, lines: input.lines }),
      )
    }),

  network: procedure('agent.read')
    .input(pageSchema.extend(named.shape))
    .query(async ({ ctx: { scope }, input }) =>
      listEgress(scope, (await findAgent(scope, input.name, 'know')).id, input),
    ),
})
