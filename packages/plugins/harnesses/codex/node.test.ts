import { sampleLaunch } from '@paddock/plugin-kit/conformance/sample-launch'
import type { HarnessLaunch } from '@paddock/plugin-kit/harness'
import { describe, expect, it } from 'vitest'
import plugin from './node'

const harness = plugin.create({ runtime: '/node', bundles: '/dist' })
const launch = sampleLaunch('openai-responses')
const subscribed: HarnessLaunch = { ...launch, subscription: { effort: 'low' } }

const settingsOf = (given: HarnessLaunch) => JSON.parse(harness.configure?.(given)['relay.json'] ?? '')

describe('launch', () => {
  it('quotes the model’s name, and keeps secrets out of the flags', () => {
    const { flags } = settingsOf(launch)
    expect(flags).toContain(String.raw`model="a \"model\""`)
    expect(flags).toContain('mcp_servers.paddock.tool_timeout_sec=91')
    expect(flags.join()).not.toContain('stand-in')
    expect(harness.launch(launch).env.PADDOCK_MODEL_KEY).toBe('stand-in')
  })

  it('leaves the gateway out on a subscription, and applies the effort', () => {
    expect(JSON.stringify([settingsOf(subscribed), harness.launch(subscribed)])).not.toMatch(
      /stand-in|0\.1:1/,
    )
    expect(settingsOf(subscribed).effort).toBe('low')
    expect(settingsOf(launch).effort).toBeNull()
  })
})

describe('readCall', () => {
  const rawInput = { server: 'paddock', tool: 'stamp_word', arguments: { word: 'a' } }
  const call = { toolCallId: 'call', kind: 'execute' as const, rawInput }

  it('reads a call to the bridge, with its result or its error', () => {
    const result = { content: [{ type: 'text', text: 'stamped' }, { type: 'image' }] }
    expect(harness.readCall?.({ ...call, rawOutput: { result, error: null } })).toEqual({
      bridged: 'stamp_word',
      input: { word: 'a' },
      output: 'stamped\n[image]',
    })
    const failed = { ...call, rawOutput: { result: null, error: { message: 'Timed out.' } } }
    expect(harness.readCall?.(failed).output).toBe('Timed out.')
  })

  it('is not misled by a title or by arguments', () => {
    const other = {
      ...call,
      title: 'paddock: stamp_word',
      rawInput: { server: 'x', tool: 'y', arguments: rawInput },
    }
    expect(harness.readCall?.(other).bridged).toBeUndefined()
  })

  it('finds a command’s output', () => {
    const _meta = { terminal_output_delta: { data: 'one\n', terminal_id: 'call' } }
    expect(harness.readCall?.({ toolCallId: 'call', _meta })).toEqual({ output: 'one\n' })
  })
})
