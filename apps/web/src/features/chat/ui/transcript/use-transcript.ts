import type { StoredEvent } from '@paddock/contracts/thread-events'
import { useEffect, useState } from 'react'
import { api } from '@/client/api'
import { type Transcript, withEarlier, withEvents } from './transcript'

const RETRY_MS = 3000

export interface LiveTranscript {
  /** Null until the last page has come. */
  transcript: Transcript | null
  addEarlier: (page: StoredEvent[]) => void
}

/** The last page of a thread, and then all that happens in it. Key the caller by the thread's id. */
export function useTranscript(id: string): LiveTranscript {
  const [transcript, setTranscript] = useState<Transcript | null>(null)

  useEffect(() => {
    const leaving = new AbortController()
    const { signal } = leaving
    let current: number | undefined
    let timer: ReturnType<typeof setTimeout>

    // The socket resumes by itself after a dropped connection. This is for a watch that the server ended.
    function retry(): void {
      if (!signal.aborted) timer = setTimeout(() => void follow().catch(retry), RETRY_MS)
    }
    async function follow(): Promise<void> {
      if (current === undefined) {
        const events = (await api.threads.events.query({ id })) as StoredEvent[]
        if (signal.aborted) return
        setTranscript({ events, drafts: [] })
        current = events.at(-1)?.seq ?? 0
      }
      api.threads.watch.subscribe(
        { id, after: current },
        {
          signal,
          onData({ id: seq, data }) {
            current = Number(seq)
            setTranscript((before) => before && withEvents(before, data as StoredEvent[]))
          },
          onError: retry,
          onStopped: retry,
        },
      )
    }
    follow().catch(retry)
    return () => {
      leaving.abort()
      clearTimeout(timer)
    }
  }, [id])

  return { transcript, addEarlier: (page) => setTranscript((before) => before && withEarlier(before, page)) }
}
