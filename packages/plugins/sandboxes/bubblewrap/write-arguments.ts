import { closeSync, openSync, readlinkSync } from 'node:fs'
import { messageOf, systemCodeOf } from '@paddock/contracts/errors'
import { mountRefused } from './diagnose'
import { HOSTNAME, type Layer, sandboxUser } from './system-view'

/** Holds a place in the file system without opening what is there. Node does not name this flag. */
const O_PATH = 0o10000000

export interface Arguments {
  words: string[]
  /** What bubblewrap finds at `firstFd` and after: an open descriptor, or a text to be piped to it. */
  inputs: (number | string)[]
}

/** What is checked here is what gets mounted, even if an agent swaps the path for a link meanwhile. */
function holdSource(source: string): number {
  let fd: number
  try {
    fd = openSync(source, O_PATH)
  } catch (error) {
    const absent = systemCodeOf(error) === 'ENOENT'
    throw mountRefused(source, absent ? 'does not exist' : `cannot be opened (${messageOf(error)})`)
  }
  if (readlinkSync(`/proc/self/fd/${fd}`) === source) return fd
  closeSync(fd)
  throw mountRefused(source, 'leads through a link')
}

function layerWords(layer: Layer, pass: (input: number | string) => string): string[] {
  switch (layer.kind) {
    case 'system':
      return ['--ro-bind-try', layer.source ?? layer.target, layer.target]
    case 'mount':
      return [
        layer.access === 'write' ? '--bind-fd' : '--ro-bind-fd',
        pass(holdSource(layer.source)),
        layer.target,
      ]
    case 'link':
      return ['--symlink', layer.to, layer.target]
    case 'file':
      return ['--perms', '0644', '--file', pass(layer.content), layer.target]
    case 'tmpfs':
    case 'mask':
      return ['--tmpfs', layer.target]
    case 'proc':
      return ['--proc', layer.target]
    case 'dev':
      return ['--dev', layer.target]
  }
}

export function closeInputs(inputs: Arguments['inputs']): void {
  for (const input of inputs) if (typeof input === 'number') closeSync(input)
}

/** The caller closes the inputs once bubblewrap has them. */
export function writeArguments(layers: Layer[], firstFd: number): Arguments {
  const inputs: Arguments['inputs'] = []
  const pass = (input: number | string): string => String(firstFd + inputs.push(input) - 1)
  const { uid, gid } = sandboxUser()
  // Last, because deeper mounts need their mount points made first.
  const sealed = [...layers.filter((layer) => layer.kind === 'mask').map((layer) => layer.target), '/']
  try {
    const words = [
      // --unshare-all alone carries on without a user namespace when it cannot have one.
      ['--unshare-all', '--unshare-user'],
      ['--die-with-parent', '--new-session'],
      ['--cap-drop', 'ALL'],
      ['--uid', String(uid), '--gid', String(gid)],
      ['--hostname', HOSTNAME],
      ['--chdir', '/'],
      ...layers.map((layer) => layerWords(layer, pass)),
      ...sealed.map((target) => ['--remount-ro', target]),
    ]
    return { words: words.flat(), inputs }
  } catch (error) {
    closeInputs(inputs)
    throw error
  }
}
