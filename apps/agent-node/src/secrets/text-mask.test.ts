import { expect, it } from 'vitest'
import { createTurn } from '../turns/turn'
import { createTextMask } from './text-mask'

const VALUE = 'pass-word-pass'

function turnHiding(value: string) {
  const [events, chunks] = [[], []]
  const turn = createTurn(
    'turn',
    { threadId: 'thread' } as never,
    {
      outbox: { append: (event) => events.push(event) },
      uplink: { chunk: (chunk) => chunks.push(chunk) },
    } as never,
  )
  turn.hide(createTextMask([{ name: 'db', value }]))
  return { turn, events, chunks }
}

it.each([1, 2, 5, 14, 100])('masks live and stored text alike, in chunks of %i', (size) => {
  const { turn, events, chunks } = turnHiding(VALUE)
  const said = `It is ${VALUE}, twice ${VALUE}${VALUE}, and no pass`
  for (let at = 0; at < said.length; at += size) {
    const content = { type: 'text', text: said.slice(at, at + size) } as const
    turn.transcript.take({ sessionUpdate: 'agent_message_chunk', content })
  }
  turn.transcript.close()
  const text = 'It is [secret:db], twice [secret:db][secret:db], and no pass'
  expect(chunks.map((chunk) => chunk.text).join('')).toBe(text)
  expect(events).toMatchObject([{ event: { text } }])
})

it('masks calls, results, approvals and the reason for an ending', () => {
  const { turn, events } = turnHiding(VALUE)
  const diffs = [{ path: VALUE, oldText: VALUE, newText: VALUE }]
  turn.say({ type: 'tool_result', id: 'c', tool: 'run', ok: true, output: `${VALUE} ${btoa(VALUE)}`, diffs })
  void turn.ask({ tool: 'run', input: { [VALUE]: [VALUE] }, readOnly: false, diffs })
  turn.end({ status: 'failed', reason: VALUE })
  expect(JSON.stringify([events, turn.signal.reason]).match(/\[secret:db\]/g)).toHaveLength(11)
})

it("leaves an event's own words alone", () => {
  const { turn } = turnHiding('completed')
  turn.end({ status: 'completed' })
  expect(turn.signal.reason).toEqual({ status: 'completed' })
})
