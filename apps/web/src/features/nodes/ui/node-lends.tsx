import type { Lends } from '@paddock/contracts/lends'
import type { ReactNode } from 'react'
import { CommandLine } from '@/ui/copy'
import { Fold } from '@/ui/fold'

export function NodeLends({
  lends,
  toolchainsFound,
}: {
  lends: Lends
  toolchainsFound: string[]
}): ReactNode {
  const lent = [
    ...lends.folders.map(({ path, readOnly }) => (readOnly ? `${path} (read-only)` : path)),
    ...lends.toolchains,
    ...lends.ports.map((port) => `port ${port}`),
    ...(lends.lan ? ['local network'] : []),
  ]
  const unlent = toolchainsFound.filter((name) => !lends.toolchains.includes(name))
  return (
    <div className="grid grid-cols-1 gap-2 rounded-b-lg border-t bg-subtle px-4 pt-3 pb-2">
      <h3 className="text-xs text-muted">Lends to agents</h3>
      {lent.length === 0 ? (
        <p>Nothing. Agents see only system programs and their own folders.</p>
      ) : (
        <ul className="flex flex-wrap gap-1.5">
          {lent.map((thing) => (
            <li
              key={thing}
              className="rounded border bg-canvas px-1.5 py-0.5 font-mono text-xs wrap-anywhere"
            >
              {thing}
            </li>
          ))}
        </ul>
      )}
      {unlent.map((name) => (
        <div key={name} className="grid items-center gap-x-4 gap-y-1 sm:grid-cols-2">
          <p className="text-muted">{name} is on this machine, but not lent. To lend it, run there:</p>
          <CommandLine command={`paddock node lend --toolchain ${name}`} />
        </div>
      ))}
      <Fold className="-mx-2 text-muted" summary="Lend more">
        <p>Only the machine itself decides what it lends. Run one of these on it; it takes effect at once.</p>
        <CommandLine command="paddock node lend ~/code/app" />
        <CommandLine command="paddock node lend --port 5432" />
      </Fold>
    </div>
  )
}
