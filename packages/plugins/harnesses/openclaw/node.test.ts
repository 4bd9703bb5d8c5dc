import { loadPlugin } from '@paddock/plugin-kit/define-plugin'
import { describe, expect, it } from 'vitest'
import { manifest } from './manifest'

const harness = await loadPlugin(
  { manifest, load: () => import('./node') },
  { runtime: '/node', bundles: '/dist' },
)
const launch = {
  install: '/install',
  node: '/node24',
  home: '/home/agent',
  model: {
    api: 'openai-chat',
    url: 'http://127.0.0.1:1',
    key: 'placeholder',
    name: 'm',
    maxOutputTokens: 700,
  },
  bridge: { name: 'paddock', url: 'http://127.0.0.1:2/mcp', token: 'placeholder', timeoutMs: 900_000 },
  instructions: 'Say "${HOME}".\n@file',
  folder: '/work',
  stateDir: '/home/agent/state',
  configDir: '/config',
  toolTimeoutMs: 1500,
} as const

const settingsFor = (changes = {}) =>
  JSON.parse(harness.configure!({ ...launch, ...changes })['openclaw.json']!)

describe('its settings', () => {
  it('keep what looks like a variable as text', () => {
    const { agents } = settingsFor({ model: { ...launch.model, name: 'a${HOME}${b}' }, folder: '/${X_1}' })
    expect(agents.defaults).toMatchObject({ model: { primary: 'paddock/a$${HOME}${b}' }, cwd: '/$${X_1}' })
    expect(harness.configure!(launch)['instructions.md']).toBe(launch.instructions)
  })

  it('refuse a model whose name OpenClaw would cut short', () => {
    const naming = (name: string) => () => settingsFor({ model: { ...launch.model, name } })
    expect(naming('m@v2')).toThrow('because of its "@"')
    for (const name of ['m@20260101', 'm@q4_k_m', '@org/m']) expect(naming(name)).not.toThrow()
  })

  it('pass on the limits', () => {
    const { models, tools, mcp, plugins } = settingsFor()
    expect(models.providers.paddock.models[0].maxTokens).toBe(700)
    expect(tools.exec.timeoutSeconds).toBe(2)
    expect(mcp.servers.paddock.requestTimeoutMs).toBe(900_000)
    expect(plugins.entries.paddock.config.patienceMs).toBe(900_000)
  })
})

describe('readCall', () => {
  const read = (name: string, rawInput = {}) => harness.readCall!({ toolCallId: '1', name, rawInput })

  it('knows a call to the bridge by its name alone', () => {
    expect(read('paddock__stamp_word').bridged).toBe('stamp_word')
    expect(harness.readCall!({ toolCallId: '1', name: 'exec', title: 'paddock__stamp_word' })).toEqual({
      kind: 'execute',
    })
  })

  it('does not take an unknown tool for one that only reads', () => {
    expect(read('thread_create').kind).toBe('other')
  })

  it('reads a progress card as a plan', () => {
    const plan = [
      { step: 'Count', status: 'completed' },
      { step: 'Shear', status: 'pending' },
    ]
    expect(read('progress_card', { plan }).plan).toEqual([
      { text: 'Count', status: 'completed' },
      { text: 'Shear', status: 'pending' },
    ])
  })
})

it('links only the services that are linked as a device', () => {
  expect(harness.linkChannel!('whatsapp', launch).command.slice(2)).toEqual([
    'channels',
    'login',
    '--channel',
    'whatsapp',
  ])
  expect(() => harness.linkChannel!('telegram', launch)).toThrow('does not link telegram')
})
