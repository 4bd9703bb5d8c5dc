import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { ProblemError } from '@paddock/contracts/errors'
import type { Mount, Program } from '../sandbox'
import { partsOf } from './private-folder'

/** What may be done at a real path and below it, unless a deeper rule says otherwise. */
export interface AccessRule {
  path: string
  access: 'none' | 'read' | 'write'
}

/** The program knows `real` by the name `named`. */
export interface Move {
  named: string
  real: string
  /** The last part of its name has to stay, since a program may act on the name that it was called by. */
  keepsName?: boolean
}

type Placed = Required<Mount>

export const contains = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(`${folder}/`)

function refused(cause: string, cure: string): ProblemError {
  return new ProblemError({ code: 'sandbox_mount', cause, cure })
}

/** The native call also gives the letter case that is on the disk, which is the one that macOS matches. */
function realPathOf(path: string): string {
  if (!existsSync(path)) throw refused(`${path} does not exist.`, 'Put it back, then start the agent again.')
  return realpathSync.native(path)
}

function placeMounts(mounts: Mount[]): Placed[] {
  const placed = mounts.map(({ source, target = source, access }) => {
    if (realPathOf(source) !== resolve(source))
      throw refused(`${source} leads through a link.`, 'Put the real one back, then start the agent again.')
    return { source: resolve(source), target: resolve(target), access }
  })
  return [...new Map(placed.map((mount) => [mount.target, mount])).values()]
}

/** With no mounts, a thing is found inside a folder only if it really lies there. */
function refuseOverlays(moves: Move[], mounts: Placed[]): void {
  for (const { named, real } of moves) {
    const [around] = mounts
      .filter(({ target }) => contains(target, dirname(named)))
      .sort((a, b) => b.target.length - a.target.length)
    if (!around || join(around.source, relative(around.target, named)) === real) continue
    throw refused(
      `${named} has to be mounted inside ${around.target}, and this back end has no mounts.`,
      'If the spec has [git] worktrees, turn that off. Otherwise use bubblewrap, on a Linux node.',
    )
  }
}

/** A text's path, and the folders above it that only a mount would have made. */
function textMoves(path: string, under: string): Move[] {
  const moves = [{ named: path, real: join(under, path) }]
  for (let named = dirname(path); dirname(named) !== '/' && !existsSync(named); named = dirname(named))
    moves.push({ named, real: join(under, named) })
  return moves
}

/** Turns mounts into rules about real paths, and into the renamings that stand in for their targets. */
export function planPaths(
  view: { mounts: Mount[]; masks: string[] } & Pick<Program, 'files' | 'texts'>,
  folder: string,
): { rules: AccessRule[]; moves: Move[] } {
  const { temp, shown } = partsOf(folder)
  const mounts = placeMounts(view.mounts)
  const mounted = mounts.map(({ source, target }): Move => ({ named: target, real: source }))
  const texts = Object.keys(view.texts ?? {}).map((path) => textMoves(resolve(path), join(shown, 'texts')))
  refuseOverlays([...mounted, ...texts.flatMap((moves) => moves.slice(0, 1))], mounts)

  const files = (view.files ?? []).map((file) => ({
    named: resolve(file),
    real: realPathOf(file),
    keepsName: true,
  }))
  const masks = [...view.masks.filter((mask) => existsSync(mask)).map(realPathOf), dirname(folder)]
  const sources = (access: Mount['access']): string[] =>
    mounts.filter((mount) => mount.access === access).map(({ source }) => source)
  const giving = (access: AccessRule['access'], paths: string[]): AccessRule[] =>
    paths.map((path) => ({ path, access }))
  return {
    // Of two rules for one path, the later holds. What one mount may write, it may write by any name.
    rules: [
      ...giving('read', [...files.map(({ real }) => real), ...sources('read'), shown]),
      ...giving('write', [...sources('write'), temp]),
      ...giving('none', masks),
    ],
    moves: [...texts.flat(), ...files, ...mounted],
  }
}
