import { expect, test } from 'vitest'
import { newLines } from './follow-log'

test.each([
  ['', 'ab', 'ab'],
  ['ab', 'ab', ''],
  ['ab', 'abc', 'c'],
  ['abc', 'cde', 'de'],
  ['aa', 'aaa', 'a'],
  ['abc', 'def', 'def'],
])('after %j, %j adds %j', (before, now, added) => {
  expect(newLines(before.split(''), now.split('')).join('')).toBe(added)
})
