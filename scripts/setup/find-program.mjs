import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { ROOT } from '../root.mjs'

/** Programs that `npm test` fetched for itself. */
export const TOOLS = join(ROOT, '.tools')

/** Debian keeps PostgreSQL's server programs off PATH, in a folder for each version. @param {string} root */
export function postgresFolders(root) {
  const versions = join(root, 'usr/lib/postgresql')
  return existsSync(versions) ? readdirSync(versions).map((version) => join(versions, version, 'bin')) : []
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const folders = [
    join(TOOLS, 'bin'),
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    ...postgresFolders('/'),
  ]
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path))
}
