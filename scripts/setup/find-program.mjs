import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { ROOT } from '../root.mjs'

/** Programs that `npm test` fetched for itself. */
export const TOOLS = join(ROOT, '.tools')
export const TOOLS_BIN = join(TOOLS, 'bin')

/** Debian keeps PostgreSQL's server programs off PATH, in a folder for each version. @param {string} root */
export function postgresFolders(root) {
  const versions = join(root, 'usr/lib/postgresql')
  return existsSync(versions) ? readdirSync(versions).map((version) => join(versions, version, 'bin')) : []
}

/**
 * @param {string} name
 * @param {string[]} folders
 */
export const findIn = (name, folders) =>
  folders.map((folder) => join(folder, name)).find((path) => existsSync(path))

/** @param {string} name */
export function findProgram(name) {
  return findIn(name, [
    TOOLS_BIN,
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    ...postgresFolders('/'),
  ])
}

/** Paddock itself looks for programs on PATH alone. The machine's own copies come first. */
export function addToolsToPath() {
  process.env.PATH = [process.env.PATH, TOOLS_BIN].join(delimiter)
}
