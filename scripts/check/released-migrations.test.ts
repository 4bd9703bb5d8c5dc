import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { missing } from '../../e2e/support/programs'
import { editedMigrations } from './released-migrations.mjs'

it.skipIf(missing('git'))('names a released migration that was edited or removed, and no other', () => {
  const root = mkdtempSync(join(tmpdir(), 'paddock-released-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const env = { PATH: process.env.PATH }
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: root,
      env,
    })
  const path = (name: string) => `packages/db/prisma/migrations/${name}/migration.sql`
  function commit(name: string, sql: string) {
    mkdirSync(join(root, path(name), '..'), { recursive: true })
    writeFileSync(join(root, path(name)), sql)
    git('add', '.')
    git('commit', '-m', name)
  }
  git('init', '-q', '-b', 'main')
  for (const name of ['edited', 'kept', 'removed']) commit(name, 'SELECT 1')
  git('tag', 'v1.0.0')
  commit('unreleased', 'SELECT 1')
  commit('unreleased', 'SELECT 2')
  expect(editedMigrations(root)).toEqual([])

  commit('edited', 'SELECT 2')
  rmSync(join(root, path('removed')))
  expect(editedMigrations(root)).toEqual([path('edited'), path('removed')])
})
