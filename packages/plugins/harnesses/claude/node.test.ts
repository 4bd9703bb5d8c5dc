import { sampleLaunch } from '@paddock/plugin-kit/conformance/sample-launch'
import type { HarnessLaunch } from '@paddock/plugin-kit/harness'
import { describe, expect, it } from 'vitest'
import plugin from './node'

const harness = plugin.create({ runtime: '/node', bundles: '/dist' })
const launch = sampleLaunch('anthropic-messages')
const subscribed: HarnessLaunch = { ...launch, subscription: { effort: 'low' } }

describe('launch', () => {
  it('points every model alias at the one model, and passes the limits on', () => {
    expect(harness.launch(launch).env).toMatchObject({
      ANTHROPIC_API_KEY: 'stand-in',
      ANTHROPIC_DEFAULT_HAIKU_MODEL: 'a "model"',
      CLAUDE_CODE_SUBAGENT_MODEL: 'a "model"',
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: '4321',
      BASH_MAX_TIMEOUT_MS: '30000',
      MCP_TOOL_TIMEOUT: '90500',
    })
  })

  it('leaves the gateway out on a subscription, and applies the effort', () => {
    expect(JSON.stringify(harness.launch(subscribed))).not.toMatch(/stand-in|0\.1:1/)
    expect(harness.session?.(subscribed).meta).toMatchObject({ claudeCode: { options: { effort: 'low' } } })
  })
})

describe('readCall', () => {
  const call = { toolCallId: 'call' }

  it('knows the bridge by the tool’s name, and not by a title', () => {
    const name = 'mcp__paddock__stamp_word'
    expect(harness.readCall?.({ ...call, name }).bridged).toBe('stamp_word')
    expect(harness.readCall?.({ ...call, name: 'Bash', title: name }).bridged).toBeUndefined()
  })

  it('gives output as it was printed', () => {
    expect(harness.readCall?.({ ...call, name: 'Bash', rawOutput: 'one\ntwo' })).toEqual({
      output: 'one\ntwo',
    })
  })

  it('takes a change to a notebook for an edit of its path', () => {
    const rawInput = { notebook_path: '/code/a.ipynb', new_source: '1' }
    expect(harness.readCall?.({ ...call, name: 'NotebookEdit', rawInput })).toEqual({
      kind: 'edit',
      input: { ...rawInput, path: '/code/a.ipynb' },
    })
  })
})
