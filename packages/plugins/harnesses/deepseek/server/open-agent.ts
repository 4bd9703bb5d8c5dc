import { randomUUID } from 'node:crypto'
import { RequestError } from '@agentclientprotocol/sdk'
import type { Agent, Context } from './dsh'
import { PROVIDER } from './mount-model'

interface Opening {
  sessionId: string
  cwd: string
  model: string
}

/** A log is bound to its folder for good, so an ACP session has one for each folder that it has been in. */
export async function createAgent(context: Context, opening: Opening, seed?: object[]): Promise<Agent> {
  const { sessionId, cwd, model } = opening
  const { agent } = await context.agents.create({
    sessionId: `${sessionId}_${randomUUID()}`,
    meta: { cwd },
    agentOptions: { provider: PROVIDER, model },
    seed,
  })
  return agent
}

export async function resumeAgent(context: Context, opening: Opening): Promise<Agent> {
  const { sessionId, cwd, model } = opening
  const [latest] = (await context.sessionPersistence.list())
    .filter(({ id }) => id.startsWith(`${sessionId}_`))
    .toSorted((one, other) => other.createdAt - one.createdAt)
  if (!latest) throw RequestError.resourceNotFound(sessionId)
  if (latest.cwd !== cwd)
    return createAgent(context, opening, (await context.sessionPersistence.load(latest.id)).events)

  const agentOptions = { provider: PROVIDER, model }
  return (await context.agents.resume({ resumeSessionId: latest.id, agentOptions })).agent
}
