import { join } from 'node:path'
import { ROOT } from '../root.mjs'
import { findProgram } from '../setup/find-program.mjs'
import { packageBin } from '../setup/run.mjs'

/** dependency-cruiser runs only on the releases of Node that are still maintained. */
export const NEEDS_NEWER_NODE = !/^(?:22|24|2[6-9]|[3-9]\d)\./.test(process.versions.node)

/**
 * The command that holds the working folder to the import rules.
 * @returns {[string, string[]]}
 */
export function cruiserCommand() {
  const node = NEEDS_NEWER_NODE ? (findProgram('node24') ?? 'node24') : process.execPath
  return [
    node,
    [packageBin('depcruise'), '--config', join(ROOT, '.dependency-cruiser.mjs'), 'apps', 'packages'],
  ]
}
