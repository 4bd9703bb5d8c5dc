import { type JsonObject, objectOf, textOf } from '@paddock/plugin-kit/wire/json'
import { expect, it } from 'vitest'
import { readEvent, readStored } from './read-event'
import { createRelay } from './relay'

const sessionKey = 'agent:main:acp-bridge:s1'
const PROMPT = { id: 1, method: 'session/prompt', params: { sessionId: 's1' } }
const ASK = { type: 'ask', id: 'q', callId: 'c', tool: 'exec', input: { command: 'ls' }, sessionKey } as const

function startTurn() {
  const sent = { client: [] as JsonObject[], bridge: [] as JsonObject[], plugin: [] as JsonObject[] }
  const relay = createRelay('/work', {
    client: (message) => sent.client.push({ ...message }),
    bridge: (message) => sent.bridge.push({ ...message }),
    plugin: (message) => sent.plugin.push({ ...message }),
  })
  relay.fromClient(PROMPT)
  return {
    sent,
    relay,
    happen: (stream: string, data: Record<string, unknown>, runId = 'r1') =>
      relay.fromPlugin({ ...readEvent(stream, data)!, sessionKey, runId }),
    store: (message: object) =>
      relay.fromPlugin({ ...readStored({ role: 'assistant', ...message })!, sessionKey }),
    bridgeSays: (text: string) =>
      relay.fromBridge({
        method: 'session/update',
        params: { update: { sessionUpdate: 'agent_message_chunk', content: { text } } },
      }),
    end: (stopReason = 'end_turn') => (
      relay.fromBridge({ id: 1, result: { stopReason } }),
      sent.client.at(-1)
    ),
    said: () =>
      sent.client
        .map(({ params }) => textOf(objectOf(objectOf(objectOf(params).update).content).text))
        .join(''),
  }
}

it('shows the text around a tool call once, with its line breaks', () => {
  const { happen, store, bridgeSays, said } = startTurn()
  happen('lifecycle', { phase: 'start' })
  happen('assistant', { text: 'First.', delta: 'First.' })
  bridgeSays('First.')
  happen('assistant', { text: '', delta: '', replace: true })
  store({ stopReason: 'toolUse', content: [{ type: 'text', text: 'First.\n\n- a' }, { type: 'toolCall' }] })
  happen('tool', { phase: 'start', name: 'read', toolCallId: 'c', args: {} })
  happen('assistant', { text: 'Done.', delta: 'Done.' })
  expect(said()).toBe('First.\n\n- aDone.')
})

it('passes on the answer to a slash command, which has no run', () => {
  const { bridgeSays, said, end } = startTurn()
  bridgeSays('OpenClaw 2026.9.6')
  expect([said(), end().result]).toEqual(['OpenClaw 2026.9.6', { stopReason: 'end_turn' }])
})

it('fails a turn whose run failed, in the words of the refusal', () => {
  const { happen, store, end } = startTurn()
  happen('lifecycle', { phase: 'start' })
  store({ stopReason: 'error', errorMessage: '403 The budget is spent.' })
  happen('lifecycle', { phase: 'error', error: 'Re-authenticate the provider and try again.' })
  expect(objectOf(end().error).message).toBe('403 The budget is spent.')
})

it('fails a turn of which nothing came', () => {
  expect(objectOf(startTurn().end().error).message).toContain('did not take the message up')
})

it.each([
  [{ result: { outcome: { outcome: 'selected', optionId: 'allow' } } }, undefined],
  [{ result: { outcome: { outcome: 'selected', optionId: 'deny' }, _meta: { reason: 'No.' } } }, 'No.'],
  [{ result: { outcome: { outcome: 'cancelled' } } }, 'The call was not allowed.'],
  [{ error: { code: -32_603 } }, 'The call was not allowed.'],
])('lets a call run only on a yes: %j', (reply, refusal) => {
  const { relay, sent } = startTurn()
  relay.fromPlugin(ASK)
  expect(objectOf(sent.client[0]!.params).toolCall).toMatchObject({
    name: 'exec',
    rawInput: { command: 'ls' },
  })
  relay.fromClient({ id: 'q', ...reply })
  expect(sent.plugin).toEqual([{ id: 'q', refusal }])
})

it('keeps another session, and a cancelled run, out of a turn', () => {
  const { relay, sent, happen, end, said } = startTurn()
  happen('lifecycle', { phase: 'start' })
  end('cancelled')
  relay.fromClient(PROMPT)
  happen('assistant', { delta: 'Late.' })
  relay.fromPlugin({ ...ASK, runId: 'r1' })
  relay.fromPlugin({ ...ASK, sessionKey: 'agent:main:main' })
  expect(said()).toBe('')
  expect(sent.plugin.map(({ refusal }) => refusal)).toEqual(
    Array(2).fill('Tools can be used only during a turn.'),
  )
})

it('resumes a session that the bridge has forgotten, and tries once more', () => {
  const { relay, sent } = startTurn()
  const forgotten = { id: 1, error: { message: 'Internal error', data: { details: 'Session s1 not found' } } }
  relay.fromBridge(forgotten)
  expect(sent.bridge[1]).toMatchObject({ method: 'session/resume', params: { _meta: { sessionKey } } })
  relay.fromBridge({ id: sent.bridge[1]!.id, result: {} })
  relay.fromBridge(forgotten)
  expect([sent.bridge.slice(2), sent.client]).toEqual([[PROMPT], [forgotten]])
})
