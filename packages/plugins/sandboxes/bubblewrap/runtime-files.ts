import { once } from 'node:events'
import { normalize } from 'node:path'
import type { SandboxHost } from '@paddock/plugin-kit/sandbox'

/**
 * The Node.js binary and its shared libraries, which conda, Homebrew and Nix keep outside /usr.
 * The variable makes glibc's loader list them instead of running the program, as `ldd` does.
 */
export async function findRuntimeFiles(host: SandboxHost): Promise<string[]> {
  const loader = host.spawn(host.runtime, ['--version'], {
    env: { LD_TRACE_LOADED_OBJECTS: '1' },
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  let listing = ''
  loader.stdout?.setEncoding('utf8').on('data', (chunk: string) => (listing += chunk))
  // A runtime that cannot run fails again when it opens the doors, and is reported there.
  await once(loader, 'close').catch(() => undefined)
  const libraries = listing
    .split('\n')
    .flatMap((line) => line.replace(/ \(0x\w+\)$/, '').split(' => '))
    .map((name) => name.trim())
    .filter((name) => name.startsWith('/'))
  return [host.runtime, ...libraries.map((library) => normalize(library))]
}
