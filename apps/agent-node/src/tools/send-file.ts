import { relative, resolve } from 'node:path'
import { json } from 'node:stream/consumers'
import { PaddockError } from '@paddock/contracts/errors'
import { LIMITS, formatBytes } from '@paddock/contracts/limits'
import { NODE_PATHS } from '@paddock/contracts/protocol/handshake'
import { attachmentSchema } from '@paddock/contracts/thread-events'
import { z } from 'zod'
import { refusalIn, requestServer } from '../link/server-http'
import { openFile } from '../snapshot/open-file'
import type { BridgeTool } from './tool'

const LIMIT = formatBytes(LIMITS.attachmentBytes)

export const sendFile: BridgeTool<{ path: string }> = {
  name: 'send_file',
  description: `Attaches a copy of a file in your folder to this conversation, for people to see or download. At most ${LIMIT}.`,
  input: z.object({ path: z.string().describe('Relative to your folder.') }),
  readOnly: true,
  async run({ path }, { agent, server, root }, turn) {
    const { plan } = agent()
    const { name, bytes, stream } = await openFile(
      await root(),
      relative(plan.folder, resolve(plan.folder, path)),
    )
    try {
      if (bytes > LIMITS.attachmentBytes) {
        throw new PaddockError(
          'too_large',
          `${name} is over ${LIMIT}. Say where it is; people can download it from the agent's Files tab.`,
        )
      }
      const query = new URLSearchParams({ turn: turn.id, name })
      const reply = await requestServer(server, `${NODE_PATHS.attachments}?${query}`, {
        method: 'POST',
        body: stream,
        signal: turn.signal,
      })
      if (reply.statusCode !== 200) throw await refusalIn(reply)
      turn.say({ type: 'file', ...attachmentSchema.parse(await json(reply)) })
      return `Sent ${name} (${formatBytes(bytes)}).`
    } finally {
      stream.destroy()
    }
  },
}
