import { X } from 'lucide-react'
import { type ReactNode, useSyncExternalStore } from 'react'
import { IconButton } from './button'

const SHOWN_MS = 10_000

let messages: string[] = []
const listeners = new Set<() => void>()

function show(next: string[]): void {
  messages = next
  for (const listener of listeners) listener()
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

const dismiss = (message: string): void => show(messages.filter((other) => other !== message))
const read = (): string[] => messages

/** For an outcome that has no place of its own on the page. */
export function toast(message: string): void {
  if (messages.includes(message)) return
  show([...messages, message])
  setTimeout(() => dismiss(message), SHOWN_MS)
}

export function Toasts(): ReactNode {
  return (
    <div aria-live="polite" className="fixed right-4 bottom-4 z-50 grid w-sm max-w-[calc(100vw-2rem)] gap-2">
      {useSyncExternalStore(subscribe, read, read).map((message) => (
        <div
          key={message}
          className="pointer-events-auto flex items-start gap-2 card py-1.5 pr-1.5 pl-3 shadow-lg"
        >
          <p className="min-w-0 flex-1 py-1 whitespace-pre-line wrap-anywhere">{message}</p>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(message)} />
        </div>
      ))}
    </div>
  )
}
