import type { ReactNode } from 'react'
import { TextField } from '@/client/form'

export function NewPasswordField({ label }: { label: string }): ReactNode {
  return (
    <TextField
      name="password"
      label={label}
      type="password"
      autoComplete="new-password"
      hint="At least 8 characters."
    />
  )
}
