import { expect, test } from 'vitest'
import lock from './lock.json'
import { manifest } from './manifest'
import deepseek from './node'
import { describeCall } from './server/describe-call'
import { listPlugins } from './server/list-plugins'

const harness = deepseek.create({ runtime: '/opt/node', bundles: '/opt/paddock' })
const describe = (tool, input) => describeCall(tool, input, { cwd: '/folder', bridge: 'paddock' })
const read = (tool, input) => harness.readCall({ toolCallId: '1', ...describe(tool, input) })
const pluginsFor = (name) => listPlugins({ model: { name }, stateDir: '/state', toolTimeoutMs: 1000 })

test.each([
  ['bash', { command: 'ls', description: 'List' }, 'run', 'execute', { command: 'ls' }],
  ['read', { file_path: 'a/../b', limit: 5 }, 'read', 'read', { path: '/folder/b', limit: 5 }],
  ['read_image', { file_path: '/dot.png' }, 'read', 'read', { path: '/dot.png' }],
  ['glob', { pattern: '*.ts' }, 'search', 'search', { glob: '*.ts', path: '/folder' }],
  ['grep', { pattern: 'x', path: 'src' }, 'search', 'search', { pattern: 'x', path: '/folder/src' }],
  ['subagent', { prompt: 'Count' }, 'subagent', 'think', { prompt: 'Count' }],
  ['a_new_tool', 'not an object', 'a_new_tool', 'other', 'not an object'],
])('%s is put in Paddock’s terms', (tool, input, name, kind, rawInput) => {
  expect(describe(tool, input)).toEqual({ name, kind, rawInput })
})

test('arguments that a tool does not have reach no rule', () => {
  const input = { file_path: '.env', content: 'x', path: 'harmless', paths: ['harmless'], command: 'ls' }
  expect(describe('write', input).rawInput).toEqual({ path: '/folder/.env', content: 'x' })
})

test('only the bridge’s tools are left to ask for themselves', () => {
  expect(read('mcp__paddock__send_file', {}).bridged).toBe('send_file')
  expect(read('mcp__other__send_file', {}).bridged).toBeUndefined()
  expect(read('bash', { command: 'ls', _meta: { bridged: true } }).bridged).toBeUndefined()
})

test('only a model that is named as seeing can be sent an image', () => {
  expect(pluginsFor('deepseek-v4-pro')).not.toContainEqual(['dsh-attachment-local'])
  expect(pluginsFor('qwen3-vl-8b')).toContainEqual(['dsh-attachment-local'])
})

test('the lock has every plugin, and all of the harness at the manifest’s version', () => {
  for (const [name] of pluginsFor(manifest.check.model))
    expect(lock.packages[''].dependencies).toHaveProperty([`@deepseek-ai/${name}`])
  const own = Object.entries(lock.packages).filter(([path]) => path.includes('@deepseek-ai/dsh-'))
  expect(new Set(own.map(([, { version }]) => version))).toEqual(new Set([manifest.version]))
})
