import { describe, expect, it } from 'vitest'
import { type RelaySettings, fromAdapter, fromCodex } from './relay'

const settings = { model: 'chosen', effort: 'low', instructions: 'Be brief.' } as RelaySettings

describe('fromAdapter', () => {
  it.each(['thread/start', 'thread/resume'])('makes %s ask, and trust no folder', (method) => {
    const config = { projects: { '/work': { trust_level: 'trusted' } }, features: {} }
    const { toCodex } = fromAdapter({ id: 1, method, params: { cwd: '/work', config } }, settings)
    expect(toCodex?.params).toEqual({
      cwd: '/work',
      config: {},
      approvalPolicy: 'untrusted',
      approvalsReviewer: 'user',
      permissions: null,
      sandbox: 'read-only',
      model: 'chosen',
      developerInstructions: 'Be brief.',
    })
  })

  it('makes a turn ask a person, whatever mode codex-acp is in', () => {
    const params = { approvalPolicy: 'never', approvalsReviewer: 'auto_review', model: 'other' }
    expect(fromAdapter({ id: 1, method: 'turn/start', params }, settings).toCodex?.params).toMatchObject({
      approvalPolicy: 'untrusted',
      approvalsReviewer: 'user',
      sandboxPolicy: { type: 'externalSandbox' },
      model: 'chosen',
      effort: 'low',
    })
  })

  it.each([
    { method: 'thread/start', params: { ephemeral: true } },
    { method: 'account/logout', params: undefined },
    { method: 'review/start', params: { delivery: 'inline' } },
  ])('refuses $method with $params', (request) => {
    expect(fromAdapter({ id: 7, ...request }, settings)).toEqual({
      toAdapter: { id: 7, error: expect.objectContaining({ message: expect.any(String) }) },
    })
  })

  it.each([
    ['cancel', 'decline'],
    ['accept', 'accept'],
  ])('passes the decision %s on as %s', (decision, passed) => {
    expect(fromAdapter({ id: 0, result: { decision } }, settings)).toEqual({
      toCodex: { id: 0, result: { decision: passed } },
    })
  })
})

describe('fromCodex', () => {
  const read = { command: "/bin/bash -c 'cat a'", commandActions: [{ type: 'read', path: 'a' }] }
  const plain = { command: 'sh -c "cat a"', commandActions: [{ type: 'unknown', command: 'cat a' }] }

  it('describes a read by a command as that command', () => {
    const question = { id: 0, method: 'item/commandExecution/requestApproval', params: read }
    const started = { method: 'item/started', params: { item: { type: 'commandExecution', ...read } } }
    expect(fromCodex(question).toAdapter?.params).toEqual(plain)
    expect(fromCodex(started).toAdapter?.params).toEqual({ item: { type: 'commandExecution', ...plain } })
  })

  it('holds a command’s output back, and not a reply’s', () => {
    const reply = { method: 'item/agentMessage/delta', params: { delta: 'a' } }
    expect(fromCodex({ ...reply, method: 'item/commandExecution/outputDelta' })).toEqual({})
    expect(fromCodex(reply)).toEqual({ toAdapter: reply })
  })
})
