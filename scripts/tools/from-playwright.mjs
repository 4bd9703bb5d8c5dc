import { execFileSync } from 'node:child_process'
import { ROOT } from '../root.mjs'
import { packageBin, run } from '../setup/run.mjs'

/**
 * @param {import('./catalogue.mjs').Tool} tool
 * @param {string} root
 * @returns {Promise<import('./catalogue.mjs').Fetched | undefined>}
 */
export async function fromPlaywright({ playwright }, root) {
  if (!playwright) return undefined
  const env = { ...process.env, PLAYWRIGHT_BROWSERS_PATH: root }
  const install = [packageBin('playwright'), 'install', '--no-shell', 'chromium']
  if (!(await run(process.execPath, install, { env }))) return undefined
  const ask = ['--print', "require('@playwright/test').chromium.executablePath()"]
  return { locate: () => execFileSync(process.execPath, ask, { cwd: ROOT, env, encoding: 'utf8' }).trim() }
}
