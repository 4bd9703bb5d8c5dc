import { type ErrorCode, HTTP_STATUS, isPaddockError } from '@paddock/contracts/errors'
import type { InstallState } from '@paddock/contracts/harness'
import type { ModelListing } from '@paddock/contracts/model'
import type { FolderPage } from '@paddock/contracts/protocol/calls'
import type { Chunk } from '@paddock/contracts/protocol/live'
import { initTRPC } from '@trpc/server'
import type { HarnessCalls, SignIns } from './harness-handlers'

/** What the rest of the node does for the server's calls. */
export interface CallHandlers {
  listFolder: (
    where: { agentId: string; threadId?: string; path: string },
    page: { offset: number; limit: number },
  ) => Promise<FolderPage>
  readLog: (agentId: string, lines: number) => Promise<string[]>
  draftOf: (turnId: string) => Chunk[]
  listModels: (provider: { name: string; kind: string; baseUrl: string }) => Promise<ModelListing[]>
  harnesses: HarnessCalls
  listInstalls: () => InstallState[]
  signIns: SignIns
}

export const t = initTRPC.context<CallHandlers>().create({
  errorFormatter({ error, shape }) {
    const code: ErrorCode = isPaddockError(error.cause) ? error.cause.code : 'internal'
    return {
      code: shape.code,
      message: error.message,
      data: { code, message: error.message, httpStatus: HTTP_STATUS[code] },
    }
  },
})
