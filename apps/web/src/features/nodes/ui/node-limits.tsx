import type { ReactNode } from 'react'
import type { NodeView } from '@/client/views'
import { Fact } from '@/ui/page'
import { Status } from '@/ui/status'

const TITLES: Record<string, string> = { processes: 'Processes', cpus: 'CPU', memory: 'Memory' }

export function NodeLimits({
  sandbox: { limits = [] },
}: {
  sandbox: NonNullable<NodeView['sandbox']>
}): ReactNode {
  // Limits mostly hold, or do not, for one and the same reason.
  const reasons = [...new Set(limits.map(({ detail }) => detail))]
  return (
    <Fact label="Limits that a spec can set">
      {limits.length === 0 && <span className="text-muted">Not reported, so count on none.</span>}
      <div className="grid grid-cols-1 gap-2">
        {reasons.map((reason) => (
          <div key={reason}>
            <p className="flex flex-wrap gap-x-4">
              {limits
                .filter(({ detail }) => detail === reason)
                .map(({ name, holds }) => (
                  <Status key={name} tone={holds ? 'good' : 'warn'}>
                    {TITLES[name] ?? name}: {holds ? 'holds' : 'does not hold'}
                  </Status>
                ))}
            </p>
            <p className="text-xs text-muted">{reason}</p>
          </div>
        ))}
      </div>
    </Fact>
  )
}
