import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { ProblemError } from '@paddock/contracts/errors'
import type { Program } from '../sandbox'
import { type Move, contains } from './plan-paths'
import { partsOf } from './private-folder'

/** Means itself in a shell script, JSON, TOML, a URL, PATH and NODE_OPTIONS. */
const PLAIN_PATH = /^[\w/.-]+$/
const PATH_STARTS = String.raw`(?:(?<=file://)|(?<![\p{L}\p{N}_/.~})-]))`
const PATH_ENDS = String.raw`(?!\.?[\p{L}\p{N}_-])`

const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** The longest name first. Of two moves with one name, the later is kept. */
function inOrder(moves: Move[]): Move[] {
  const byName = new Map(moves.map((move) => [move.named, move]))
  return [...byName.values()].sort((a, b) => b.named.length - a.named.length)
}

export function locator(moves: Move[]): (path: string) => string {
  const ordered = inOrder(moves)
  return (path) => {
    const move = ordered.find(({ named }) => contains(named, path))
    return move ? join(move.real, relative(move.named, path)) : path
  }
}

/** Nothing says how a text quotes its paths. So a path that would need quoting goes in as a plain link to it. */
function spellingOf({ named, real, keepsName }: Move, linkFolder: string): string {
  if (named === real || (PLAIN_PATH.test(real) && !keepsName)) return real
  const link = join(linkFolder, basename(named))
  mkdirSync(linkFolder, { recursive: true })
  symlinkSync(real, link)
  return link
}

/** A file that a program looks for by itself would go unread, and it may hold the program's restrictions. */
function refuseUnnamedTexts({ command, env, texts = {} }: Program, moves: Move[]): void {
  const words = [...command, ...Object.values(env), ...Object.values(texts)]
  const isNamed = (path: string): boolean =>
    moves.some(({ named }) => contains(named, path) && words.some((word) => word.includes(named)))
  const unnamed = Object.keys(texts).find((path) => !isNamed(resolve(path)))
  if (!unnamed) return
  throw new ProblemError({
    code: 'sandbox_mount',
    cause: `The harness expects a file at ${unnamed}, and this back end cannot put one there.`,
    cure: 'Choose another harness, or use bubblewrap, on a Linux node.',
  })
}

/** Writes the program's texts into its private folder. They, its command and its variables get real paths. */
export function relocate(program: Program, moves: Move[], folder: string): Pick<Program, 'command' | 'env'> {
  refuseUnnamedTexts(program, moves)
  const links = join(partsOf(folder).shown, 'links')
  const spellings = new Map(
    inOrder(moves).map((move, index) => [move.named, spellingOf(move, join(links, String(index)))]),
  )
  const names = [...spellings.keys()].map(escape).join('|')
  const paths = new RegExp(`${PATH_STARTS}(?:${names})${PATH_ENDS}`, 'gu')
  const rewrite = (text: string): string => text.replace(paths, (named) => spellings.get(named) ?? named)

  const locate = locator(moves)
  for (const [path, content] of Object.entries(program.texts ?? {})) {
    const file = locate(resolve(path))
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, rewrite(content))
  }
  return {
    command: program.command.map(rewrite),
    env: Object.fromEntries(Object.entries(program.env).map(([name, value]) => [name, rewrite(value)])),
  }
}
