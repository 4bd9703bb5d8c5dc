import type { ReactNode } from 'react'
import { Badge } from '@/ui/status'

export const SCRIPT_LABEL = 'a script, not a model'

export function ScriptBadge(): ReactNode {
  return <Badge warn>{SCRIPT_LABEL}</Badge>
}

export function ScriptHint(): ReactNode {
  return (
    <>
      The practice provider is {SCRIPT_LABEL}. Send <code className="text-ink">$ COMMAND</code>, such as{' '}
      <code className="text-ink">$ ls -la</code>, and it runs that in the sandbox.
    </>
  )
}
