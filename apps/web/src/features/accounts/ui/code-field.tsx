import { type ReactNode, useEffect } from 'react'
import { useFormContext } from 'react-hook-form'
import { TextField } from '@/client/form'

export function CodeField({ hint }: { hint?: string }): ReactNode {
  const { setFocus } = useFormContext()
  useEffect(() => setFocus('code'), [setFocus])
  return (
    <TextField name="code" label="Code" autoComplete="one-time-code" required="Enter the code." hint={hint} />
  )
}
