import type { ReactNode } from 'react'
import { CopyButton } from './copy'

/** A value to take elsewhere, such as a link or a token. `what` follows "Copy". */
export function Copyable({ text, what }: { text: string; what: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-subtle py-0.5 pr-0.5 pl-2.5">
      <code className="min-w-0 flex-1 py-1 text-xs leading-5 break-all select-all">{text}</code>
      <CopyButton text={text} label={`Copy ${what}`} />
    </div>
  )
}
