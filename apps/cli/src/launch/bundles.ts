import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type * as NodeBundle from '@paddock/agent-node/bundle'
import type * as ServerBundle from '@paddock/web/bundle'

/** Every chunk of this program lies in `dist/cli`. */
export const PACKAGE_ROOT = resolve(import.meta.dirname, '../..')
export const BIN = join(PACKAGE_ROOT, 'bin/paddock.js')

async function load<Bundle>(name: string, whenMissing: string): Promise<Bundle> {
  const path = join(PACKAGE_ROOT, 'dist', name, 'index.js')
  if (existsSync(path)) return import(pathToFileURL(path).href) as Promise<Bundle>
  const { PaddockError } = await import('@paddock/contracts/errors')
  throw new PaddockError('not_found', whenMissing)
}

export function loadNode(): Promise<typeof NodeBundle> {
  return load('node', 'The node has not been built. Run `npm run build`, or install Paddock again.')
}

export function loadServer(): Promise<typeof ServerBundle> {
  return load(
    'server',
    "This is the node's package, which has no server. Run this command on the server's machine, " +
      'or in a checkout after `npm run build`.',
  )
}
