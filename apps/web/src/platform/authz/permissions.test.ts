import { readFileSync } from 'node:fs'
import { ROLES } from '@paddock/contracts/access'
import { expect, it } from 'vitest'
import { PERMISSIONS } from './permissions'

it('is the table that the manual prints', () => {
  const manual = readFileSync(new URL('../../../../../docs/teams.md', import.meta.url), 'utf8')
  const printed = [...manual.matchAll(/^\| `\w+\.\w+` .*$/gm)].map(([row]) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  )
  expect(printed).toEqual(
    Object.entries(PERMISSIONS).map(([name, { roles, scopes, does }]) => [
      `\`${name}\``,
      does,
      ...ROLES.map((role) => (roles.includes(role) ? 'yes' : '')),
      scopes.join(', '),
    ]),
  )
})
