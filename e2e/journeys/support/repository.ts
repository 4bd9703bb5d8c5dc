import { execFileSync, spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

const FILES = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'total.js': `export function total(items) {
  let sum = 0
  for (const item of items) {
    sum += item.price
  }
  return sum
}
`,
  'total.test.js': `import assert from 'node:assert/strict'
import test from 'node:test'
import { total } from './total.js'

test('counts every unit', () => assert.equal(total([{ price: 4, quantity: 3 }]), 12))
`,
}

/** The change that makes the test pass, as the `edit` tool takes it. */
export const FIX = { path: 'total.js', old_string: 'item.price', new_string: 'item.price * item.quantity' }

/** A git repository with one commit, whose one test fails. */
export function createRepository(folder: string) {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' })
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text)
  git('init')
  git('add', '.')
  git(
    '-c',
    'user.name=Owner',
    '-c',
    'user.email=owner@example.com',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-m',
    'Add total',
  )
  return {
    folder,
    git,
    testPasses: () => spawnSync(process.execPath, ['--test'], { cwd: folder }).status === 0,
  }
}
