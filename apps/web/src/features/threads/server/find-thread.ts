import { PaddockError } from '@paddock/contracts/errors'
import { idSchema, labelSchema, nameSchema } from '@paddock/contracts/names'
import type { Prisma, TurnState } from '@paddock/db/client'
import { z } from 'zod'
import { type Page, type PageRequest, olderThan, toPage } from '@/platform/db/page'
import type { Scope } from '@/platform/scope'

/** A turn in any other state has had its `turn_end`. */
export const OPEN_STATES: TurnState[] = ['queued', 'sent', 'running']

export const threadRefSchema = z.union([
  z.object({ id: idSchema }),
  z.object({ agent: nameSchema, name: labelSchema }),
])
export type ThreadRef = z.infer<typeof threadRefSchema>

export interface ThreadView {
  id: string
  agent: string
  name: string
  title: string
  /** `waiting`: a message has not been started yet. `asking`: the turn waits for an approval. */
  activity: 'idle' | 'waiting' | 'working' | 'asking'
  lastSeq: number
  updatedAt: string
}

const FOR_VIEW = {
  agent: { select: { name: true } },
  turns: { where: { state: { in: OPEN_STATES } }, select: { state: true } },
  approvals: { where: { state: 'pending' }, select: { id: true }, take: 1 },
} as const satisfies Prisma.ThreadInclude

type Row = Prisma.ThreadGetPayload<{ include: typeof FOR_VIEW }>

function activityOf({ turns, approvals }: Row): ThreadView['activity'] {
  if (approvals.length > 0) return 'asking'
  if (turns.some(({ state }) => state === 'running')) return 'working'
  return turns.length > 0 ? 'waiting' : 'idle'
}

function view(row: Row): ThreadView {
  const { id, agent, name, title, lastSeq, updatedAt } = row
  return {
    id,
    agent: agent.name,
    name,
    title,
    activity: activityOf(row),
    lastSeq,
    updatedAt: updatedAt.toISOString(),
  }
}

export async function findThread({ db }: Scope, ref: ThreadRef): Promise<ThreadView> {
  const where = 'id' in ref ? ref : { name: ref.name, agent: { name: ref.agent } }
  const row = await db.thread.findFirst({ where, include: FOR_VIEW })
  if (row) return view(row)
  throw new PaddockError(
    'not_found',
    'id' in ref
      ? 'There is no such thread. Its agent may have been removed.'
      : `There is no thread "${ref.name}" on an agent named "${ref.agent}". \`paddock thread list\` shows the ones there are.`,
  )
}

/** The most recently active first. */
export async function listThreads(
  { db }: Scope,
  agentId: string | undefined,
  page: PageRequest,
): Promise<Page<ThreadView>> {
  const rows = await db.thread.findMany({
    where: { agentId, ...olderThan(page.cursor, 'updatedAt') },
    orderBy: [{ updatedAt: 'desc' }, { id: 'desc' }],
    take: page.limit + 1,
    include: FOR_VIEW,
  })
  return toPage(rows, page.limit, ({ updatedAt }) => updatedAt, view)
}
