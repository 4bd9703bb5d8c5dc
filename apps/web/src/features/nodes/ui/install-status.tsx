import type { InstallState } from '@paddock/contracts/harness'
import type { ReactNode } from 'react'
import { Status } from '@/ui/status'

/** How a harness stands on a node. */
export function InstallStatus({ install }: { install: InstallState | null }): ReactNode {
  if (!install) return <Status tone="neutral">Not installed</Status>
  const { state, version, wanted } = install
  if (state === 'installed') return <Status tone="good">{version} installed</Status>
  if (state === 'installing') return <Status tone="busy">Installing {wanted}</Status>
  if (!version) return <Status tone="bad">Install failed</Status>
  return <Status tone="warn">Upgrade failed, {version} stays in use</Status>
}
