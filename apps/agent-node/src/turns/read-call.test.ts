import { expect, it } from 'vitest'
import { toCall } from './read-call'

const read = (raw: object, reading = {}) => toCall({ toolCallId: 'a', ...raw }, reading)

it.each([
  [{ name: 'Bash', kind: 'execute', rawInput: { command: 'npm test' } }, 'npm test'],
  [{ kind: 'execute', rawInput: { command: ['/bin/bash', '-lc', 'npm test'] } }, 'npm test'],
  [{ kind: 'execute', rawInput: { command: ['echo', 'a; b'] } }, "echo 'a; b'"],
])('reads %j as a command', (raw, command) => {
  expect(read(raw)).toMatchObject({ tool: 'run', input: { command }, readOnly: false })
})

it('does not let a model turn an edit into an allowed command, or move it, with a key of its own', () => {
  const rawInput = { file_path: '/app/.env', content: '', path: 'src/a.ts', command: 'npm test' }
  expect(read({ name: 'Write', kind: 'edit', rawInput })).toMatchObject({
    tool: 'write',
    input: { paths: ['src/a.ts', '/app/.env'] },
  })
})

it('takes a read for a command only when the adapter says that it is one', () => {
  const raw = { kind: 'read', rawInput: { file_path: '.env', command: 'npm test' } }
  expect(read(raw)).toMatchObject({ tool: 'read', input: { path: '.env' }, readOnly: false })
  expect(read(raw, { input: { command: 'cat .env' } })).toMatchObject({ tool: 'run', readOnly: false })
})

it('names every file of a patch', () => {
  const content = ['/app/a', '/app/b'].map((path) => ({ type: 'diff', path, newText: '' }))
  expect(read({ kind: 'edit', content })).toMatchObject({
    tool: 'edit',
    input: { path: '/app/a', paths: ['/app/a', '/app/b'] },
  })
})

it('keeps the name of a tool that it does not know, and takes only the adapter’s word for a bridged one', () => {
  expect(read({ name: 'mcp__paddock__send_file', kind: 'other' })).toMatchObject({
    tool: 'mcp__paddock__send_file',
    bridged: false,
    readOnly: false,
  })
  expect(read({ name: 'x' }, { bridged: 'send_file' })).toMatchObject({ tool: 'send_file', bridged: true })
})
