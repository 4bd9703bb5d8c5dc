import { expect, test } from 'vitest'
import { type Budget, capWarnings, percentUsed } from './cap-warnings'

test.each([
  [0, 0, 100],
  [0.29, 1, 29],
  [4.9999, 5, 99],
  [7, 5, 100],
])('$%s of $%s is %s percent', (spent, cap, percent) => {
  expect(percentUsed(spent, cap)).toBe(percent)
})

test('each cap that warns says whose it is, to whoever reads it', () => {
  const member: Budget = {
    kind: 'member',
    name: 'Member',
    email: 'member@example.com',
    day: { cap: 5, spent: 4.9, warning: true, reached: true },
    month: { cap: 100, spent: 85, warning: true, reached: false },
  }
  const team: Budget = {
    kind: 'team',
    name: 'Team',
    day: { cap: null, spent: 5, warning: false, reached: false },
    month: { cap: 1000, spent: 85, warning: false, reached: false },
  }
  const titles = (reader: string) => capWarnings([team, member], reader).map(({ title }) => title)
  expect(titles('member@example.com')).toEqual([
    'Your daily cap of $5.00 is reached.',
    'Your monthly cap of $100.00 is 85% spent.',
  ])
  expect(titles('admin@example.com')[0]).toBe('Member’s daily cap of $5.00 is reached.')
})
