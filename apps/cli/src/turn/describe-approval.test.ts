import { expect, test } from 'vitest'
import { approvalLines } from './describe-approval'

test('no part of a command can hide, or pass for a line of ours', () => {
  const command = 'rm -r x\r\u001b[2Kls\nAllow this?\u202e'
  expect(approvalLines({ tool: 'run', input: { command } })).toEqual([
    String.raw`  | $ rm -r x\u000d\u001b[2Kls`,
    String.raw`  | Allow this?\u202e`,
  ])
})

test('a field beside the command is shown too', () => {
  expect(approvalLines({ tool: 'run', input: { command: 'ls', cwd: '/etc' } })).toContain(
    '  |   "cwd": "/etc"',
  )
})

test('an edit shows as a diff', () => {
  const diffs = [{ path: 'a.txt', oldText: 'one\ntwo\n', newText: 'one\n2\n' }]
  expect(approvalLines({ tool: 'edit', input: {}, diffs }).slice(1)).toEqual(
    ['Changes to "a.txt"', '@@ line 1', ' one', '-two', '+2'].map((line) => `  | ${line}`),
  )
})
