import { formatBytes } from '@paddock/contracts/limits'
import type { Attachment } from '@paddock/contracts/thread-events'
import { Paperclip } from 'lucide-react'
import type { ReactNode } from 'react'

/** The ones that the server serves inline. */
const PICTURE = /^image\/(?:png|jpeg|gif|webp)$/

export function AttachmentLink({
  attachment: { id, name, mediaType, bytes },
}: {
  attachment: Attachment
}): ReactNode {
  const href = `/api/attachments/${id}`
  if (PICTURE.test(mediaType)) {
    return (
      <a href={href} target="_blank" rel="noreferrer" className="w-fit max-w-full">
        <img
          src={href}
          alt={name}
          loading="lazy"
          className="max-h-56 min-h-8 min-w-8 rounded-lg border object-contain"
        />
      </a>
    )
  }
  return (
    <a
      href={href}
      download
      className="flex h-8 w-fit max-w-full items-center gap-2 card px-2.5 hover:bg-subtle"
    >
      <Paperclip aria-hidden className="size-3.5 shrink-0 text-muted" />
      <span className="truncate">{name}</span>
      <span className="text-xs whitespace-nowrap text-muted">{formatBytes(bytes)}</span>
    </a>
  )
}
