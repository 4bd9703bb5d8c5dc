import type { StoredEvent, ThreadEvent } from '@paddock/contracts/thread-events'
import { expect, test } from 'vitest'
import { groupTurns } from './group-turns'
import { withEarlier, withEvents } from './transcript'

const EMPTY = { events: [], drafts: [] }
const stored = (seq: number, type: string, rest = {}) =>
  ({ seq, type, turn: 'a', at: '', ...rest }) as StoredEvent
const chunk = (offset: number, text: string): ThreadEvent => ({
  type: 'assistant_chunk',
  at: '',
  turn: 'a',
  part: 'p',
  offset,
  text,
})

test('a part that starts again after a reconnect is neither doubled nor cut back', () => {
  const before = withEvents(EMPTY, [chunk(0, 'one '), chunk(4, 'two '), chunk(0, 'one')])
  expect(before.drafts).toMatchObject([{ text: 'one two ' }])
  expect(withEvents(before, [chunk(3, ' two three')]).drafts).toMatchObject([{ text: 'one two three' }])
})

test('the stored text replaces its draft, and a late chunk does not bring the draft back', () => {
  const message = stored(1, 'assistant_message', { part: 'p', text: 'one' })
  expect(withEvents(EMPTY, [chunk(0, 'on'), message, message, chunk(0, 'one')])).toEqual({
    events: [message],
    drafts: [],
  })
})

test('the end of a turn drops its drafts', () => {
  expect(withEvents(EMPTY, [chunk(0, 'on'), stored(1, 'turn_end')]).drafts).toEqual([])
})

test('an earlier page that arrives twice is added once', () => {
  const page = [stored(1, 'user_message')]
  const { events } = withEarlier(withEarlier(withEvents(EMPTY, [stored(2, 'turn_start')]), page), page)
  expect(events.map(({ seq }) => seq)).toEqual([1, 2])
})

test('a queued message comes after the turn that it was stored in, even at the top of a page', () => {
  const turns = groupTurns([stored(7, 'user_message', { turn: 'b' }), stored(8, 'tool_result', { id: 'c' })])
  expect(turns).toMatchObject([
    { id: 'a', started: true, steps: [{ result: { seq: 8 } }] },
    { id: 'b', started: false, steps: [] },
  ])
})

test('answers given in reverse reach their own calls', () => {
  const [turn] = groupTurns([
    stored(1, 'tool_call', { id: 'c1' }),
    stored(2, 'permission_request', { id: 'r1', callId: 'c1' }),
    stored(3, 'permission_request', { id: 'r2', callId: 'c2' }),
    stored(4, 'tool_call', { id: 'c2' }),
    stored(5, 'permission_answer', { id: 'r2', outcome: 'denied' }),
    stored(6, 'permission_answer', { id: 'r1', outcome: 'allowed' }),
  ])
  expect(turn?.steps).toMatchObject([
    { call: { id: 'c1' }, answer: { outcome: 'allowed' } },
    { call: { id: 'c2' }, answer: { outcome: 'denied' } },
  ])
})

test('a turn shows its latest plan only, and an empty one withdraws it', () => {
  const plan = (seq: number, turn: string, ...texts: string[]) =>
    stored(seq, 'plan', { turn, steps: texts.map((text) => ({ text, status: 'pending' })) })
  const events = [plan(1, 'a', 'x'), stored(2, 'notice'), plan(3, 'a', 'y'), plan(4, 'b', 'z'), plan(5, 'b')]
  expect(groupTurns(events).map(({ steps }) => steps)).toEqual([[events[1], events[2]], []])
})
