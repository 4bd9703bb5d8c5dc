import type { ReactNode } from 'react'
import { useFormState } from 'react-hook-form'
import { Button } from '@/ui/button'
import { DialogActions } from '@/ui/dialog'
import { FormError } from './form'

interface Props {
  /** The word on the button that goes ahead. */
  verb: string
  danger?: boolean
  onCancel: () => void
}

/** The end of a form in a dialog. */
export function FormActions({ verb, danger, onCancel }: Props): ReactNode {
  return (
    <>
      <FormError />
      <DialogActions>
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={useFormState().isSubmitting}>
          {verb}
        </Button>
      </DialogActions>
    </>
  )
}
