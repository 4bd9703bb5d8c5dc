import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { PGlite } from '@electric-sql/pglite'
import rootPackage from '../../package.json' with { type: 'json' }
import { TOOLS } from '../../scripts/setup/find-program.mjs'

const BLANK = join(TOOLS, `pglite-${rootPackage.dependencies['@electric-sql/pglite']}`)

/**
 * Gives a home an embedded database with nothing in it, not even a migration. Making one takes longer than
 * most tests, so it is made once and copied. The `install` suite starts from nothing at all.
 */
export async function placeBlankDatabase(home: string) {
  const folder = join(home, 'server/database')
  if (existsSync(folder)) return
  if (!existsSync(BLANK)) {
    mkdirSync(TOOLS, { recursive: true })
    const draft = mkdtempSync(`${BLANK}.`)
    await (await PGlite.create(draft)).close()
    try {
      renameSync(draft, BLANK)
    } catch {
      // Another worker got there first.
      rmSync(draft, { recursive: true })
    }
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  cpSync(BLANK, join(folder, 'data'), { recursive: true })
}
