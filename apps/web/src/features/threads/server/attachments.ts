import { randomUUID } from 'node:crypto'
import { PaddockError } from '@paddock/contracts/errors'
import { LIMITS } from '@paddock/contracts/limits'
import type { Attachment } from '@paddock/contracts/thread-events'
import type { Prisma } from '@paddock/db/client'
import { lookup } from 'mrmime'
import { z } from 'zod'
import { fileResponse } from '@/platform/http/file-response'
import { limitedBody } from '@/platform/http/limited-body'
import type { RouteContext } from '@/platform/http/routes'
import { hourlyJob } from '@/platform/jobs/job'
import type { Scope, Transaction } from '@/platform/scope'

/** Becomes a file's name on a node, so it holds no path. */
const fileNameSchema = z
  .string('Give the file a name.')
  .regex(/^(?!\.\.?$)[^/\p{Cc}\p{Cs}]+$/u, 'A file name cannot hold a slash or a control character.')
  .refine((name) => Buffer.byteLength(name) <= 255, 'A file name can be at most 255 bytes.')

const UNUSED_MS = 24 * 3_600_000

type Holder = { ownerId: string } | { threadId: string }

/** Stores the request's body as a file named by its `name` parameter. */
export function receiveAttachment(c: RouteContext, scope: Scope, belongsTo: Holder): Promise<Attachment> {
  return storeAttachment(
    scope,
    c.req.query('name'),
    limitedBody(c, LIMITS.attachmentBytes, 'An attachment'),
    belongsTo,
  )
}

export async function storeAttachment(
  { db, blobs, teamId }: Scope,
  givenName: string | undefined,
  body: AsyncIterable<Uint8Array>,
  belongsTo: Holder,
): Promise<Attachment> {
  const name = fileNameSchema.parse(givenName)
  const id = randomUUID()
  const attachment = {
    id,
    name,
    mediaType: lookup(name) ?? 'application/octet-stream',
    bytes: await blobs.put(id, body),
  }
  await db.attachment.createMany({ data: { ...attachment, ...belongsTo, teamId } })
  return attachment
}

export async function serveAttachment(
  c: RouteContext,
  { db, blobs }: Scope,
  where: Prisma.AttachmentWhereInput,
): Promise<Response> {
  const attachment = await db.attachment.findFirst({ where })
  if (!attachment) throw new PaddockError('not_found', 'There is no such attachment.')
  return fileResponse(c, await blobs.get(attachment.id), attachment)
}

/** Ties a member's own fresh uploads to a thread, and returns them in the order given. */
export async function claimAttachments(
  tx: Transaction,
  ids: string[],
  ownerId: string,
  threadId: string,
): Promise<Attachment[]> {
  if (ids.length === 0) return []
  const claimed = await tx.db.attachment.updateManyAndReturn({
    where: { id: { in: ids }, ownerId, threadId: null },
    data: { threadId },
    select: { id: true, name: true, mediaType: true, bytes: true },
  })
  if (claimed.length !== ids.length) {
    throw new PaddockError(
      'invalid',
      'An attachment is unknown, was sent before, or waited over a day. Attach it again.',
    )
  }
  return claimed.toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id))
}

/** Deletes uploads that no message used, and the files of threads that are gone. */
export const pruneAttachmentsJob = hourlyJob('prune-attachments', async ({ db, blobs }) => {
  const orphans = await db.$queryRaw<{ id: string }[]>`
    SELECT a.id FROM "Attachment" a LEFT JOIN "Thread" t ON t.id = a."threadId"
    WHERE t.id IS NULL AND (a."threadId" IS NOT NULL OR a."createdAt" < ${new Date(Date.now() - UNUSED_MS)})
    LIMIT 10000`
  for (const { id } of orphans) {
    await blobs.remove(id)
    await db.attachment.deleteMany({ where: { id } })
  }
})
