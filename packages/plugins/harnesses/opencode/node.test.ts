import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { editStep } from './edits'
import { createHooks } from './plugin-hooks'
import { readCall } from './read-call'
import { settingsFor } from './settings'

const toolCallId = 'call-1'

function edit(text, change) {
  const cwd = mkdtempSync(join(tmpdir(), 'opencode-edit-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  writeFileSync(join(cwd, 'binary'), text, 'latin1')
  const [program, ...args] = editStep(process.execPath, 'binary', [change]).command
  return {
    status: spawnSync(program, args, { cwd }).status,
    text: readFileSync(join(cwd, 'binary'), 'latin1'),
  }
}

test('an edit moves no byte, and is refused unless it fits in just one place', () => {
  expect(edit('\xFFlong()\0', { find: /(l)ong\(\)/, put: '$1()' })).toEqual({
    status: 0,
    text: '\xFFl()   \0',
  })
  expect(edit('f() f()', { find: /f\(\)/, put: '' })).toEqual({ status: 1, text: 'f() f()' })
  expect(edit('g()', { find: /f\(\)/, put: '' })).toEqual({ status: 1, text: 'g()' })
  expect(edit('f();', { find: /f\(\)/, put: 'long()' })).toEqual({ status: 1, text: 'f();' })
})

test('a model’s name is not expanded', () => {
  const name = 'a/"b"-{env:HOME}-\\{file:x}'
  const launch = {
    model: { api: 'openai-chat', url: 'http://127.0.0.1:1', name },
    bridge: { name: 'paddock' },
  }
  const text = settingsFor(launch, '/plugin.cjs')
  expect(text).not.toMatch(/\{(env|file):/)
  expect(JSON.parse(text).provider.paddock.models.model.id).toBe(name)
})

test('a call is the bridge’s only where the title is the tool’s name', () => {
  const title = 'paddock_stamp_word'
  expect(readCall({ toolCallId, title, kind: 'other' })).toEqual({ bridged: 'stamp_word' })
  for (const kind of ['execute', 'search', 'read', 'edit', 'fetch'])
    expect(readCall({ toolCallId, title, kind }).bridged).toBeUndefined()
})

test('a write cannot pass for a command, or for another file’s', () => {
  const rawInput = { filePath: '/code/.env', content: 'x', command: 'ls', path: 'notes.md' }
  expect(readCall({ toolCallId, kind: 'edit', rawInput }).input).toEqual({
    filePath: '/code/.env',
    content: 'x',
  })
})

test('a list of todos is a plan, without those that were cancelled', () => {
  const todos = ['in_progress', 'cancelled'].map((status) => ({ content: 'Shear', status }))
  const { plan } = readCall({
    toolCallId,
    kind: 'other',
    title: '2 todos',
    rawOutput: { metadata: { todos } },
  })
  expect(plan).toEqual([{ text: 'Shear', status: 'in_progress' }])
})

test('the question about a read gets its path', async () => {
  const hooks = createHooks({})
  const properties = { tool: { callID: toolCallId }, metadata: {} }
  await hooks['tool.execute.before'](properties.tool, { args: { filePath: '/code/a.txt', command: 'ls' } })
  await hooks.event({ event: { type: 'permission.asked', properties } })
  expect(properties.metadata).toEqual({ filePath: '/code/a.txt' })
})

test('a command gets the agent’s environment, without the server’s password', async () => {
  const env = {
    OPENCODE_SERVER_PASSWORD: 'secret',
    XDG_CONFIG_HOME: '/config',
    OPENCODE_HELD_XDG_CONFIG_HOME: '',
    XDG_CACHE_HOME: '/home/agent/.cache',
    OPENCODE_HELD_XDG_CACHE_HOME: '/cache',
    LANG: 'C',
  }
  const shell = { env: {} }
  await createHooks(env)['shell.env']({}, shell)
  expect({ ...env, ...shell.env }).toEqual({ XDG_CACHE_HOME: '/cache', LANG: 'C' })
})
