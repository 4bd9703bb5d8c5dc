import { expect, test } from 'vitest'
import { beyondDiffs } from './beyond-diffs'

const DIFFS = [{ path: '/app/notes.md', oldText: 'one\ntwo\n', newText: 'one\n2. two\n' }]

test('what the diff draws is not said again', () => {
  const input = { path: 'notes.md', filePath: '/app/notes.md', old_string: 'two', newString: '2. two' }
  expect(beyondDiffs(input, DIFFS, '/app')).toEqual({})
})

test.each([
  { replace_all: true },
  { mode: 'one' },
  { move_path: '/app/notes.md' },
  { path: '/app/other.md' },
  { paths: ['/app/notes.md', '/app/deleted.md'] },
  { content: 'something else' },
  { new_string: { text: 'one' } },
])('%j stays in sight', (input) => {
  expect(beyondDiffs(input, DIFFS, '/app')).toEqual(input)
})
