import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { makeMachine } from '../sandbox/test-support/machine'
import { createForgottenThreads } from './forgotten-threads'
import { createHarnessSessions } from './harness-sessions'
import { openStore } from './open-store'
import { createOutbox } from './outbox'
import { createTurnLedger } from './turn-ledger'

it("takes a thread's text off the disk, and leaves other threads and the guard against resent turns", () => {
  const { paths } = makeMachine()
  const store = openStore(paths)
  const outbox = createOutbox(store, { appended() {}, failed() {} })
  const [ledger, sessions] = [createTurnLedger(store, outbox), createHarnessSessions(store)]
  const origin = (threadId: string) => ({ threadId, text: `${threadId}-question` }) as never
  for (const id of ['gone', 'kept']) {
    ledger.accept(`${id}-turn`, origin(id))
    ledger.end(`${id}-turn`, { status: 'failed', reason: `${id}-answer` })
    sessions.set(id, 'builtin', `${id}-session`)
  }
  outbox.acknowledge(outbox.nextBatch()!)

  const forgotten = createForgottenThreads(store)
  const thread = { agentId: 'agent', threadId: 'gone' }
  for (const again of [thread, thread]) forgotten.add(again)
  expect(forgotten.list()).toEqual([thread])
  forgotten.erase('gone')
  expect(forgotten.list()).toEqual([])
  const disk = readdirSync(paths.root)
    .map((name) => readFileSync(join(paths.root, name), 'latin1'))
    .join('')
  expect(new Set(disk.match(/(?:gone|kept)-(?:question|answer|session)/g))).toEqual(
    new Set(['kept-question', 'kept-answer', 'kept-session']),
  )
  expect(ledger.accept('gone-turn', origin('gone'))).toBe(false)
})
