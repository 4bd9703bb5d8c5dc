import { messageOf } from '@paddock/contracts/errors'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { Button } from './button'
import { Callout } from './callout'
import { Dialog, DialogActions } from './dialog'

interface Question {
  title: string
  /** The word on the button that goes ahead. */
  verb: string
  onConfirm: () => Promise<unknown> | void
  /** What will happen, and what will not. */
  children: ReactNode
}

export function ConfirmDialog({
  title,
  verb,
  onConfirm,
  onClose,
  children,
}: Question & { onClose: () => void }): ReactNode {
  const action = useMutation({ mutationFn: async () => onConfirm(), onSuccess: onClose })
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="text-muted wrap-anywhere">{children}</p>
      {action.error && <Callout tone="bad">{messageOf(action.error)}</Callout>}
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="danger" busy={action.isPending} onClick={() => action.mutate()}>
          {verb}
        </Button>
      </DialogActions>
    </Dialog>
  )
}

/** A button for something that cannot be undone. */
export function ConfirmButton({
  small = true,
  quiet,
  ...question
}: Question & { small?: boolean; quiet?: boolean }): ReactNode {
  const [asking, setAsking] = useState(false)
  return (
    <>
      <Button small={small} variant={quiet ? 'quiet' : 'plain'} onClick={() => setAsking(true)}>
        {question.verb}
      </Button>
      {asking && <ConfirmDialog {...question} onClose={() => setAsking(false)} />}
    </>
  )
}
