import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { api } from '@/client/api'
import { failureOf } from '@/client/failure'
import { refresh } from '@/client/query-client'
import type { ThreadView } from '@/client/views'
import { toast } from '@/ui/toast'

/** Null stands for the spec's own. */
export type ThreadModel = Pick<ThreadView, 'model' | 'effort'>

export interface ModelChoice extends ThreadModel {
  /** What the server does not have yet. A message takes it along, so that it never runs on the model before. */
  unsaved: Partial<ThreadModel>
  choose: (change: Partial<ThreadModel>) => void
}

/** With no thread yet, the choice waits for the first message, and holds only for the agent it was made for. */
export function useModelChoice(agent: string, thread: ThreadView | undefined): ModelChoice {
  const [held, setHeld] = useState<{ agent: string; change: Partial<ThreadModel> }>()
  const unsaved = held?.agent === agent ? held.change : {}
  const save = useMutation({
    // One after another, so that the last choice is the one that stays.
    scope: { id: 'thread-model' },
    async mutationFn({ id, change }: { id: string; change: Partial<ThreadModel> }) {
      await api.threads.setModel.mutate({ thread: { id }, ...change })
      await refresh('threads.get')
    },
    onError: (error) => toast(failureOf(error).message),
  })

  function choose(next: Partial<ThreadModel>): void {
    const change = { ...unsaved, ...next }
    setHeld({ agent, change })
    // Only the latest call's callback runs.
    if (thread) save.mutate({ id: thread.id, change }, { onSettled: () => setHeld(undefined) })
  }
  return { model: thread?.model ?? null, effort: thread?.effort ?? null, ...unsaved, unsaved, choose }
}
