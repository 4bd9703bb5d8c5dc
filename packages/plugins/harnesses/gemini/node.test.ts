import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { editStep } from './edits'
import gemini from './node'
import { readCall } from './read-call'

const toolCallId = 'call-1'

function edit(text, change) {
  const cwd = mkdtempSync(join(tmpdir(), 'gemini-edit-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  writeFileSync(join(cwd, 'a.js'), text)
  const [program, ...args] = editStep(process.execPath, [{ file: 'a.js', ...change }]).command
  return { status: spawnSync(program, args, { cwd }).status, text: readFileSync(join(cwd, 'a.js'), 'utf8') }
}

test('an edit is made only if its text occurs as often as it says', () => {
  expect(edit('f() f()', { find: 'f()', put: '$&.g', times: 2 })).toEqual({ status: 0, text: 'f().g f().g' })
  expect(edit('f() f()', { find: 'f()', put: '' })).toEqual({ status: 1, text: 'f() f()' })
  expect(edit('h()', { find: 'f()', put: '' })).toEqual({ status: 1, text: 'h()' })
})

test('instructions and the model’s name stay out of the settings, where `$NAME` is expanded', () => {
  const instructions = 'Say "${HOME}"\n@a.txt'
  const files = gemini.create({}).configure({
    instructions,
    model: { name: '$HOME', maxOutputTokens: 500 },
    bridge: { name: 'paddock', url: 'http://127.0.0.1:1/mcp', token: 'placeholder', timeoutMs: 600_000 },
    toolTimeoutMs: 1500,
  })
  expect(files['instructions.md']).toBe(instructions)
  expect(files['settings.json']).not.toContain('$')
  expect(JSON.parse(files['settings.json'])).toMatchObject({
    tools: { shell: { inactivityTimeout: 2 } },
    mcpServers: { paddock: { timeout: 600_000 } },
  })
})

test('a call is the bridge’s by its metadata, and never by its title or input', () => {
  const _meta = { 'gemini-cli': { mcp: { server_name: 'paddock', tool_name: 'stamp_word' } } }
  expect(readCall({ toolCallId, name: 'mcp_paddock_stamp_word', kind: 'other', _meta })).toEqual({
    bridged: 'stamp_word',
  })
  const forged = {
    name: 'run_shell_command',
    title: 'mcp_paddock_stamp_word',
    rawInput: { command: 'ls', _meta },
  }
  expect(readCall({ toolCallId, kind: 'execute', ...forged })).toEqual({})
})

test('a write cannot pass for a command, or for another file’s', () => {
  const rawInput = { file_path: '.env', content: 'x', command: 'ls', path: 'notes.md' }
  expect(readCall({ toolCallId, name: 'write_file', kind: 'edit', rawInput }).input).toEqual({
    file_path: '.env',
    content: 'x',
  })
})

test('a search has its folder as its path', () => {
  const rawInput = { pattern: 'key', dir_path: 'secrets' }
  expect(readCall({ toolCallId, name: 'grep_search', kind: 'search', rawInput }).input).toMatchObject({
    path: 'secrets',
  })
})

test('a list of todos is a plan, without those that were cancelled', () => {
  const todos = ['completed', 'cancelled', 'blocked'].map((status) => ({ description: status, status }))
  expect(readCall({ toolCallId, name: 'write_todos', kind: 'other', rawInput: { todos } }).plan).toEqual([
    { text: 'completed', status: 'completed' },
    { text: 'blocked', status: 'pending' },
  ])
})
