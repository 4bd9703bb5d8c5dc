import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { ownEvents } from './own-events'

const chunk = (offset: number, text: string, part = 'p', turn = 'mine') => ({
  type: 'assistant_chunk',
  turn,
  part,
  offset,
  text,
})

test('keeps one turn, drops text that a reconnect repeats, and stops at its end', async () => {
  const end = { type: 'turn_end', turn: 'mine', status: 'completed' }
  const events = Readable.from([
    chunk(0, 'earlier', 'q', 'other'),
    { ...end, turn: 'other' },
    chunk(0, 'one '),
    chunk(4, 'two '),
    chunk(0, 'one'),
    chunk(3, ' two three'),
    chunk(0, 'next', 'r'),
    end,
    chunk(0, 'late', 's'),
  ])
  expect(await Readable.from(ownEvents(events, 'mine')).toArray()).toEqual([
    chunk(0, 'one '),
    chunk(4, 'two '),
    chunk(8, 'three'),
    chunk(0, 'next', 'r'),
    end,
  ])
})
