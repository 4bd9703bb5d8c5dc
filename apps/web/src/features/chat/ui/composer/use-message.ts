import { LIMITS, byteLength, formatBytes } from '@paddock/contracts/limits'
import type { Attachment } from '@paddock/contracts/thread-events'
import { useEffect, useRef, useState } from 'react'
import { api } from '@/client/api'
import { failureOf } from '@/client/failure'
import { sendFile } from '@/client/send-file'
import type { Outputs } from '@/client/views'
import type { ThreadModel } from './use-model-choice'

export type Receipt = Outputs['turns']['send']

export interface Recipient extends Partial<ThreadModel> {
  agent: string
  /** Left out: a new thread. */
  threadId?: string
}

interface Unsent {
  text: string
  files: File[]
}

export interface Message extends Unsent {
  error: string | null
  sending: boolean
  setText: (text: string) => void
  attach: (files: File[]) => void
  detach: (file: File) => void
  send: () => Promise<void>
}

/** What was typed and not sent, kept while the reader looks at other screens. */
const unsent = new Map<string, Unsent>()
/** So that a retry names the same uploads, and does not send them again. */
const uploaded = new WeakMap<File, string>()

/** `crypto.randomUUID` is missing on plain HTTP. */
function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-')
}

async function upload(file: File): Promise<string> {
  const url = `/api/attachments?${new URLSearchParams({ name: file.name })}`
  const id = uploaded.get(file) ?? (await sendFile<Attachment>({ method: 'POST', url, file })).id
  uploaded.set(file, id)
  return id
}

function faultOf({ text, files }: Unsent): string | null {
  const large = files.find(({ size }) => size > LIMITS.attachmentBytes)
  if (large)
    return `${large.name} is over the ${formatBytes(LIMITS.attachmentBytes)} that an attachment may be. Upload it under the agent’s Files.`
  if (files.length > LIMITS.attachmentsPerMessage)
    return `A message may have at most ${LIMITS.attachmentsPerMessage} attachments.`
  if (byteLength(text) > LIMITS.messageBytes)
    return `A message may be at most ${formatBytes(LIMITS.messageBytes)}. Attach it as a file.`
  return null
}

/** A message being written. Nothing of it is dropped until the server has it. */
export function useMessage(to: Recipient, onSent: (receipt: Receipt) => void): Message {
  const place = to.threadId ?? ''
  const [message, setMessage] = useState(unsent.get(place) ?? { text: '', files: [] })
  const [error, setError] = useState<string | null>(null)
  const [sending, setSending] = useState(false)
  const attempt = useRef({ content: '', requestId: '' })
  useEffect(() => void unsent.set(place, message), [place, message])

  async function send(): Promise<void> {
    const { text, files } = message
    if (sending || faultOf(message) || (!text.trim() && files.length === 0)) return
    setSending(true)
    setError(null)
    try {
      const input = { ...to, text, attachments: await Promise.all(files.map(upload)) }
      // The same message keeps its id, so that it runs once even if the first try did arrive.
      // A choice of model is no part of that: it may have been saved by itself meanwhile.
      const content = JSON.stringify({ ...input, model: undefined, effort: undefined })
      if (attempt.current.content !== content) attempt.current = { content, requestId: newRequestId() }
      const receipt = await api.turns.send.mutate({ ...input, requestId: attempt.current.requestId })

      attempt.current = { content: '', requestId: '' }
      for (const file of files) uploaded.delete(file)
      unsent.delete(place)
      // Whatever was added while it was on its way is the start of the next message.
      setMessage((now) => ({
        text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
        files: now.files.filter((file) => !files.includes(file)),
      }))
      onSent(receipt)
    } catch (cause) {
      setError(`Not sent. ${failureOf(cause).message}`)
    } finally {
      setSending(false)
    }
  }

  function attach(files: File[]): void {
    const fault = faultOf({ text: '', files: [...message.files, ...files] })
    setError(fault)
    if (!fault) setMessage((now) => ({ ...now, files: [...now.files, ...files] }))
  }

  return {
    ...message,
    error: faultOf(message) ?? error,
    sending,
    setText: (text) => setMessage((now) => ({ ...now, text })),
    attach,
    detach: (file) => setMessage((now) => ({ ...now, files: now.files.filter((other) => other !== file) })),
    send,
  }
}
