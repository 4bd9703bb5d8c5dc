import { WHOLE_TEAM } from '@paddock/contracts/access'
import type { ReactNode } from 'react'
import { Button } from '@/ui/button'
import { ConfirmButton } from '@/ui/confirm'
import { type SharedThing, setShare } from './shared-thing'

export function ShareList({
  thing,
  viewers,
  onChange,
}: {
  thing: SharedThing
  /** The emails of those whose role lets them only look. */
  viewers: string[]
  onChange: (who: string) => void
}): ReactNode {
  const { kind, access } = thing
  return (
    <div className="grid grid-cols-1 gap-2 border-t pt-4">
      <h3 className="font-medium">Shared with</h3>
      {access.shares.length === 0 ? (
        <p className="text-muted">Nobody. Admins see that it exists, but cannot use it.</p>
      ) : (
        <ul aria-label="Shared with" className="divide-y card">
          {access.shares.map(({ with: who, name, rights }) => (
            <li key={who} className="flex flex-wrap items-center gap-2 px-3 py-2">
              <p className="min-w-0 flex-1 basis-40 wrap-anywhere">
                {name} {who !== WHOLE_TEAM && <span className="text-muted">{who}</span>}
                <span className="block text-xs text-muted">
                  {viewers.includes(who) ? 'A viewer, who may only look' : `May ${rights.join(', ')}`}
                </span>
              </p>
              <div className="flex gap-2">
                {kind === 'agent' && (
                  <Button small onClick={() => onChange(who)}>
                    Change
                  </Button>
                )}
                <ConfirmButton
                  verb="Stop sharing"
                  title={`Stop sharing with ${who === WHOLE_TEAM ? 'the whole team' : name}?`}
                  onConfirm={() => setShare(thing, who, [])}
                >
                  {kind === 'agent'
                    ? 'Unless they have it by another share, their running turns end and they can no longer open its threads.'
                    : `Unless they have it by another share, their agents that rely on this ${kind} stop working.`}
                </ConfirmButton>
              </div>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
