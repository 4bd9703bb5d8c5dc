import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import builtin from './node'

const program = builtin.create({ runtime: '/opt/node', bundles: '/opt/paddock dist' }).launch({
  model: {
    api: 'openai-chat',
    url: 'http://127.0.0.1:1',
    key: 'placeholder',
    name: 'm',
    maxOutputTokens: undefined,
  },
  instructions: 'a\0b',
  stateDir: '/state',
  toolTimeoutMs: 1000,
})

test('asks the sandbox for the runtime, the bundles and a ripgrep that runs', () => {
  const ripgrep = program.env.PADDOCK_HARNESS_RIPGREP!
  expect(program.files).toEqual(['/opt/node', '/opt/paddock dist/harness', ripgrep])
  expect(execFileSync(ripgrep, ['--version'], { env: program.env }).toString()).toMatch(/^ripgrep/)
})

test('keeps the key and the instructions off the command line', () => {
  expect(program.command.join(' ')).not.toMatch(/placeholder|a.b/)
  expect(program.env.PADDOCK_HARNESS_INSTRUCTIONS).toBe('a\u2400b')
})
