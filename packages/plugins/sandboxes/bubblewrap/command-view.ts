import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import type { Layer } from './system-view'

const COMMAND_FOLDERS = ['/', '/usr', '/usr/local'].flatMap((prefix) =>
  ['bin', 'sbin', 'games'].map((name) => join(prefix, name)),
)
/** These hold a second copy of git itself, beside its helpers. */
const GIT_HELPERS = ['/usr', '/usr/local'].flatMap((prefix) =>
  ['lib', 'libexec'].map((name) => join(prefix, name, 'git-core')),
)
/** The start script is run by one and may use the other, and most scripts name one of them. */
const ALWAYS = ['/bin/sh', '/usr/bin/env']
/** As much of a script's first line as the kernel reads. */
const FIRST_LINE_BYTES = 256

function realFolders(folders: string[]): string[] {
  return [...new Set(folders.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder)))]
}

function readHead(file: string): string {
  const head = Buffer.alloc(FIRST_LINE_BYTES)
  let fd: number | undefined
  try {
    fd = openSync(file, 'r')
    return head.toString('utf8', 0, readSync(fd, head))
  } catch {
    // A program that may be run but not read is no script.
    return ''
  } finally {
    if (fd !== undefined) closeSync(fd)
  }
}

/** The path or name of what runs a script. Nothing, for any other file. */
function interpreterOf(file: string): string[] {
  const [program, ...words] = /^#![ \t]*(.+)/.exec(readHead(file))?.[1]?.split(/\s+/) ?? []
  if (program === undefined) return []
  if (basename(program) !== 'env') return [program]
  return words.filter((word) => /^[^-][^=]*$/.test(word)).slice(0, 1)
}

/** Empties the system's folders of programs, and puts back those named here, by name or by path. */
export function commandView(commands: string[]): Layer[] {
  const folders = realFolders(COMMAND_FOLDERS)
  const isHidden = (path: string): boolean => folders.some((folder) => path.startsWith(`${folder}/`))
  const wanted = new Set([...ALWAYS, ...commands])
  const programs: Layer[] = []

  for (const command of wanted) {
    for (const path of isAbsolute(command) ? [command] : folders.map((folder) => join(folder, command))) {
      if (!existsSync(path) || !statSync(path).isFile()) continue
      const target = join(realpathSync(dirname(path)), basename(path))
      if (!isHidden(target)) continue
      const source = realpathSync(path)
      // No link on the way is kept, so that listing `ls` brings no `busybox`. A program that lies
      // elsewhere is linked to, since it finds its own files from its real path.
      programs.push(
        isHidden(source) ? { kind: 'system', source, target } : { kind: 'link', to: source, target },
      )
      for (const interpreter of interpreterOf(source)) wanted.add(interpreter)
    }
  }

  const hasGit = [...wanted].some((command) => /^git(?:-|$)/.test(basename(command)))
  const emptied = [...folders, ...(hasGit ? [] : realFolders(GIT_HELPERS))]
  return [...emptied.map((target): Layer => ({ kind: 'mask', target })), ...programs]
}
