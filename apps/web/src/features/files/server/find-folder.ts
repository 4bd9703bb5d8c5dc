import { PaddockError, describeProblem } from '@paddock/contracts/errors'
import { type PlacedAgent, findAgent, folderBlock } from '@/features/agents/server'
import { findThread } from '@/features/threads/server'
import type { MemberScope } from '@/platform/authz/authorize'

/** The agent whose files the caller may reach. A thread's worktree is as private as the thread. */
export async function findFolder(
  scope: MemberScope,
  name: string,
  threadId: string | undefined,
  right: 'talk' | 'configure',
): Promise<PlacedAgent> {
  const agent = await findAgent(scope, name, right)
  const block = folderBlock(agent)
  if (block) throw new PaddockError('forbidden', describeProblem(block))
  if (threadId && (await findThread(scope, { id: threadId })).agentId !== agent.id)
    throw new PaddockError('invalid', `That thread is not one of agent ${name}’s.`)
  return agent
}
