import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { FinalError } from '../../apps/agent-node/src/link/connect'
import { ofType, send } from '../support/api'
import { enrolBareNode, joinRequest } from '../support/bare-node'
import { MODEL_NAME } from '../support/model'
import { commandLineOf, descendantsOf } from '../support/processes'
import { databaseUrlOf, sql } from '../support/services'
import { type Stack, cannotRunStack, startStack } from '../support/stack'
import { waitFor } from '../support/wait'

describe.skipIf(cannotRunStack())('the node protocol', () => {
  let stack: Stack
  beforeAll(async () => void (stack = await startStack()))
  afterAll(() => stack?.close())

  /** A bare node with one agent, which has been sent one message. */
  async function withTurn(name: string) {
    const node = await enrolBareNode(stack.url, stack.api, name)
    await stack.api.agents.save.mutate({
      from: { spec: { name, node: name, model: { provider: 'model', name: MODEL_NAME } } },
    })
    async function link() {
      const opened = await node.link()
      onTestFinished(opened.close)
      return opened
    }
    const first = await link()
    const turn = await send(stack.api, name, 'hello')
    const says = (event: object) => ({ kind: 'thread', turnId: turn.turn, event })
    return {
      link,
      first,
      turn,
      says,
      notice: (text: string) => says({ type: 'notice', level: 'info', text }),
    }
  }
  const commandsIn = ({ received }: Awaited<ReturnType<typeof withTurn>>['first']) =>
    received.flatMap((message) => (message.type === 'command' ? [message.command] : []))

  it('lists a node with its version, system, load and sandbox', async () => {
    expect(await stack.api.nodes.list.query()).toMatchObject([
      {
        name: 'first',
        status: 'online',
        version: expect.stringMatching(/^\d+\.\d+/),
        system: { runtime: process.versions.node },
        load: { awakeThreads: 0 },
        sandbox: { backend: 'bubblewrap', problem: null },
      },
    ])
  })

  it('spends a join token once, and not on a name that is taken', async () => {
    const { token } = await stack.api.nodes.issueToken.mutate()
    expect((await joinRequest(stack.url, token, 'FIRST')).status).toBe(409)
    const replies = await Promise.all(
      [1, 2, 3].map(async () => (await joinRequest(stack.url, token, 'first', true)).json()),
    )
    expect(replies.flatMap(({ name }) => name ?? [])).toEqual(['first-2'])
    expect(replies.flatMap(({ error }) => error?.message ?? [])).toEqual(
      [1, 2].map(() => expect.stringContaining('has been used')),
    )
  })

  it('refuses a join token that has expired', async () => {
    const { id, token } = await stack.api.nodes.issueToken.mutate()
    await sql(databaseUrlOf(stack.server), `UPDATE "JoinToken" SET "expiresAt" = now() WHERE id = $1`, [id])
    expect((await (await joinRequest(stack.url, token, 'late')).json()).error.message).toContain(
      'has expired',
    )
  })

  it('ends a stopped turn by itself when the node never confirms, and keeps what the node says later', async () => {
    const { first, turn, says } = await withTurn('deaf')
    await first.push(1, says({ type: 'turn_start' }))
    await stack.api.turns.stop.mutate({ thread: { id: turn.threadId } })
    await sql(
      databaseUrlOf(stack.server),
      `UPDATE "Turn" SET "stopRequestedAt" = now() - interval '1 minute' WHERE id = $1`,
      [turn.turn],
    )
    expect(await turn.ended()).toMatchObject({
      status: 'stopped',
      reason: expect.stringContaining('has not confirmed'),
    })
    await first.push(
      2,
      says({ type: 'assistant_message', part: 'p', text: 'late' }),
      says({ type: 'turn_end', status: 'completed' }),
    )
    expect((await turn.ended()).types).toEqual([
      'user_message',
      'turn_start',
      'turn_end',
      'assistant_message',
    ])
  })

  it('sends the desired state first, and a command on every link until it is received', async () => {
    const { link, first, turn } = await withTurn('resend')
    first.listen()
    await waitFor('the command', () => commandsIn(first)[0])
    expect(first.received.map(({ type }) => type)).toEqual(['desired', 'command'])

    const second = await link()
    second.listen()
    const command = await waitFor('the command again', () => commandsIn(second)[0])
    expect(command).toEqual(commandsIn(first)[0])
    await second.client.received.mutate({ ids: [command.id] })

    // It now comes back with no memory of the turn that it confirmed.
    const third = await link()
    third.listen()
    expect(await turn.ended()).toMatchObject({
      status: 'interrupted',
      reason: expect.stringContaining('no record'),
    })
    expect(commandsIn(third)).toEqual([])
  })

  it('tells a node that was away which of its turns were stopped, before it lets them begin', async () => {
    const { link, first, turn } = await withTurn('away')
    first.close()
    await waitFor(
      'it to be offline',
      async () => (await stack.api.agents.get.query({ name: 'away' })).status === 'offline',
    )
    await stack.api.turns.stop.mutate({ thread: { id: turn.threadId } })
    const back = await link()
    back.listen([turn.turn])
    await waitFor('the snapshot', () => back.received[1])
    expect(back.received).toMatchObject([{ command: { body: { type: 'stop_turn' } } }, { type: 'desired' }])
  })

  it('lets the newer connection win', async () => {
    const { link, first, notice, turn } = await withTurn('epochs')
    const second = await link()
    expect(second.welcome.epoch).toBe(first.welcome.epoch + 1)
    await waitFor('the older link to be closed', () => first.signal.aborted)
    expect(first.signal.reason.message).toContain('Another process connected')
    await second.push(1, notice('new'))
    expect(ofType(await turn.events(), 'notice')).toMatchObject([{ text: 'new' }])
    expect((await stack.api.nodes.list.query()).find(({ name }) => name === 'epochs')!.status).toBe('online')
  })

  it('does not tell a daemon to stop because of a hello of its own', async () => {
    const node = await enrolBareNode(stack.url, stack.api, 'overtaken')
    const [first, second] = [await node.link('same daemon'), await node.link('same daemon')]
    onTestFinished(second.close)
    await waitFor('the older link to be closed', () => first.signal.aborted)
    expect(first.signal.reason).not.toBeInstanceOf(FinalError)
  })

  it('stores an event once, however often and however overlapped it is sent', async () => {
    const { link, first, notice, turn } = await withTurn('replay')
    await Promise.all([first.push(1, notice('a'), notice('b')), first.push(1, notice('a'), notice('b'))])
    await first.push(2, notice('b'), notice('c'))
    expect(ofType(await turn.events(), 'notice').map(({ text }) => text)).toEqual(['a', 'b', 'c'])
    expect((await link()).welcome.watermarks).toEqual({ [first.stream]: 3 })
  })

  it('leaves a placeholder for an event that cannot be stored, and goes on', async () => {
    const { first, notice, says, turn } = await withTurn('poison')
    const approval = {
      kind: 'approval',
      turnId: turn.turn,
      request: { id: 'twice', tool: 'run', input: {}, readOnly: false },
    }
    await first.push(1, notice('nul \0'), says({ type: 'made_up' }), 'nonsense', notice('after'))
    expect(ofType(await turn.events(), 'notice').map(({ text }) => text)).toEqual([
      'nul \u2400',
      expect.stringContaining('could not store'),
      'after',
    ])
    // The second breaks a constraint in the database itself.
    await first.push(5, approval, approval)
    expect((await turn.ended()).status).toBe('failed')
  })

  it('takes nothing from a node about another node’s turn, nor a message that it made up', async () => {
    const victim = await withTurn('victim')
    const { first, turn } = await withTurn('forger')
    first.listen()
    const { body } = await waitFor('its own command', () => commandsIn(first)[0])
    const origin = { ...('origin' in body && body.origin), text: 'words that nobody sent' }
    await first.push(1, victim.says({ type: 'turn_end', status: 'completed' }), {
      kind: 'accepted',
      turnId: 'made-up',
      origin,
    })
    expect((await victim.turn.events()).map(({ type }) => type)).toEqual(['user_message'])
    expect((await stack.api.threads.get.query({ id: turn.threadId })).lastSeq).toBe(1)
  })

  it('stops the older of two daemons that share an identity', async () => {
    const original = await stack.addNode('twin')
    const copy = join(stack.root, 'copy')
    cpSync(join(original.home, 'node/identity.json'), join(copy, 'node/identity.json'))
    const newer = stack.launch(['node', 'run'], { PADDOCK_HOME: copy })
    expect(await original.process.done).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Another process connected'),
    })
    await newer.stop()
  })

  it('ends a revoked node’s turns and processes, and lets its agent be placed elsewhere', async () => {
    const doomed = await stack.addNode('doomed')
    await stack.addAgent('orphan', { node: 'doomed', tools: { approve: 'auto' } })
    const running = await send(stack.api, 'orphan', '$ sleep 600', { thread: 't' })
    const queued = await send(stack.api, 'orphan', 'next', { thread: 't' })
    const sleeper = await waitFor('the sleep', () =>
      descendantsOf(doomed.process.pid).find((pid) => commandLineOf(pid) === 'sleep 600'),
    )

    await stack.api.nodes.revoke.mutate({ name: 'doomed' })
    for (const turn of [running, queued])
      expect(await turn.ended()).toMatchObject({ status: 'interrupted', reason: 'Node doomed was revoked.' })
    expect(await doomed.process.done).toMatchObject({ code: 1, stderr: expect.stringContaining('revoked') })
    expect(commandLineOf(sleeper)).toBe('')
    await expect(doomed.run(['node', 'run'])).rejects.toThrow('revoked')

    expect((await stack.api.agents.get.query({ name: 'orphan' })).problem!.code).toBe('node_revoked')
    expect((await stack.addAgent('orphan')).status).toBe('ready')
    expect((await (await send(stack.api, 'orphan', 'say here', { thread: 't' })).ended()).reply).toBe('here')
  })
})
