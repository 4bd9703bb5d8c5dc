import { execFileSync } from 'node:child_process'

const MIGRATIONS = 'packages/db/prisma/migrations'

/**
 * The migrations that a release (a tag `v1.2.3` in this history) holds, and that are now different or gone.
 * @param {string} checkout
 */
export function editedMigrations(checkout) {
  const git = (/** @type {string[]} */ ...args) =>
    execFileSync('git', args, { cwd: checkout, encoding: 'utf8' }).split('\n').filter(Boolean)
  const edited = git('tag', '--merged', 'HEAD', '--list', 'v[0-9]*').flatMap((release) =>
    git('diff', '--name-only', '--no-renames', '--diff-filter=a', release, '--', MIGRATIONS),
  )
  return [...new Set(edited)]
}
