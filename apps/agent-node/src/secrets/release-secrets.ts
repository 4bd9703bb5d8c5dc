import { json } from 'node:stream/consumers'
import { PaddockError } from '@paddock/contracts/errors'
import { type ReleasedSecret, releasedSecretsSchema } from '@paddock/contracts/protocol/desired-state'
import { NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import { type Server, refusalIn, requestPatiently } from '../link/server-http'

/** The values of an agent's secrets. The server audits each call. */
export async function releaseSecrets(
  server: Server,
  agentId: string,
  signal: AbortSignal,
): Promise<ReleasedSecret[]> {
  const reply = await requestPatiently(server, `${NODE_PATHS.secrets}/${agentId}`, { method: 'POST', signal })
  if (reply.statusCode !== 200) throw await refusalIn(reply)
  // A parser's own error would quote the reply.
  const released = releasedSecretsSchema.safeParse(await json(reply).catch(() => null)).data
  if (!released)
    throw new PaddockError('upstream', "The agent's secrets did not arrive whole from the server. Try again.")
  return released
}
