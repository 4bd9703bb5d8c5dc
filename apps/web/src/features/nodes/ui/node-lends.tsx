import type { Lends } from '@paddock/contracts/lends'
import type { ReactNode } from 'react'
import type { NodeView } from '@/client/views'
import { Ownership, ShareButton } from '@/features/teams/ui'
import { CommandLine } from '@/ui/copy'
import { Fold } from '@/ui/fold'

export function NodeLends({ node, lends }: { node: NodeView; lends: Lends }): ReactNode {
  const lent = [
    ...lends.toolchains,
    ...lends.ports.map((port) => `port ${port}`),
    ...(lends.lan ? ['local network'] : []),
  ]
  return (
    <div className="grid grid-cols-1 gap-2 rounded-b-lg border-t bg-subtle px-4 py-3">
      <h3 className="text-xs text-muted">Lends to agents</h3>
      {lent.length + node.folders.length === 0 && (
        <p>Nothing. Agents see only system programs and their own folders.</p>
      )}
      {node.folders.length > 0 && (
        <ul aria-label="Lent folders" className="divide-y card">
          {node.folders.map(({ path, access }) => (
            <li
              key={path}
              className="flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 py-1.5 pr-1.5 pl-3"
            >
              <code className="min-w-0 flex-1 basis-56 text-xs wrap-anywhere">
                {path}
                {lends.folders.some((folder) => folder.path === path && folder.readOnly) && ' (read-only)'}
              </code>
              <Ownership access={access} />
              <ShareButton kind="folder" name={node.name} path={path} access={access} />
            </li>
          ))}
        </ul>
      )}
      {lent.length > 0 && (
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
      {node.access.mine && (
        <LendMore unlent={node.toolchainsFound.filter((name) => !lends.toolchains.includes(name))} />
      )}
    </div>
  )
}

function LendMore({ unlent }: { unlent: string[] }): ReactNode {
  return (
    <>
      {unlent.map((name) => (
        <div key={name} className="grid items-center gap-x-4 gap-y-1 sm:grid-cols-2">
          <p className="text-muted">{name} is on this machine, but not lent. To lend it, run there:</p>
          <CommandLine command={`paddock node lend --toolchain ${name}`} />
        </div>
      ))}
      <Fold className="-mx-2 -mb-1 text-muted" summary="Lend more">
        <p>Only the machine itself decides what it lends. Run one of these on it; it takes effect at once.</p>
        <CommandLine command="paddock node lend ~/code/app" />
        <CommandLine command="paddock node lend --port 5432" />
      </Fold>
    </>
  )
}
