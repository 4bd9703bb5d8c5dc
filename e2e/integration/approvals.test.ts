import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { ask, ofType, send } from '../support/api'
import { type Stack, cannotRunStack, startStack } from '../support/stack'

describe.skipIf(cannotRunStack())('approvals', () => {
  let stack: Stack
  let folder: string
  const made = (name: string) => existsSync(join(folder, name))
  const answer = (id: string, decision: 'allow' | 'deny', always?: boolean | string[]) =>
    stack.api.approvals.answer.mutate({ id, decision, always })

  beforeAll(async () => {
    stack = await startStack()
    folder = (
      await stack.addAgent('careful', {
        tools: { allow: ['run(echo *)'], deny: ['run(rm *)', 'read(secret*)', 'send_file'] },
      })
    ).folder!
  })
  afterAll(() => stack?.close())

  it('runs nothing until a person allows it, and records who did', async () => {
    const turn = await send(stack.api, 'careful', '$ touch allowed')
    const { id } = await turn.next('permission_request')
    expect(await stack.api.approvals.list.query()).toMatchObject([
      { id, agent: 'careful', tool: 'run', input: { command: 'touch allowed' } },
    ])
    expect((await stack.api.threads.get.query({ id: turn.threadId })).activity).toBe('asking')
    expect(made('allowed')).toBe(false)

    await answer(id, 'allow')
    const { events, status } = await turn.ended()
    expect([status, made('allowed')]).toEqual(['completed', true])
    expect(ofType(events, 'permission_answer')).toMatchObject([
      { id, outcome: 'allowed', by: { name: 'owner' } },
    ])
    expect((await stack.api.audit.list.query({})).items[0]).toMatchObject({
      action: 'approval.allow',
      detail: { subject: 'touch allowed' },
    })
  })

  it('matches answers by id when they come in reverse', async () => {
    const [first, second] = [
      await send(stack.api, 'careful', '$ touch first'),
      await send(stack.api, 'careful', '$ touch second'),
    ]
    const requests = [await first.next('permission_request'), await second.next('permission_request')]
    await answer(requests[1]!.id, 'allow')
    await answer(requests[0]!.id, 'deny')
    expect(await first.ended()).toMatchObject({
      status: 'completed',
      output: expect.stringContaining('A person denied this'),
    })
    await second.ended()
    expect([made('first'), made('second')]).toEqual([false, true])
  })

  it('lets the first of two answers win', async () => {
    const turn = await send(stack.api, 'careful', '$ touch raced')
    const { id } = await turn.next('permission_request')
    const [allow, deny] = await Promise.allSettled([answer(id, 'allow'), answer(id, 'deny')])
    const lost = [allow, deny].filter((result) => result.status === 'rejected')
    expect(lost.map(({ reason }) => reason.message)).toEqual([
      expect.stringContaining('The first answer stands'),
    ])
    expect(ofType((await turn.ended()).events, 'permission_answer')).toHaveLength(1)
    expect(made('raced')).toBe(allow.status === 'fulfilled')
  })

  it('denies on silence, and a late allow runs nothing', async () => {
    const agent = await stack.addAgent('impatient', { tools: { approval_timeout: '300ms' } })
    const { events, output } = await ask(stack.api, 'impatient', '$ touch late')
    expect(ofType(events, 'permission_answer')).toMatchObject([{ outcome: 'expired' }])
    expect(output).toContain('Nobody approved this in time')
    await expect(answer(ofType(events, 'permission_request')[0]!.id, 'allow')).rejects.toThrow(
      'has expired, so nothing was run',
    )
    expect(existsSync(join(agent.folder!, 'late'))).toBe(false)
  })

  it('closes open approvals on stop', async () => {
    const turn = await send(stack.api, 'careful', '$ touch stopped')
    const { id } = await turn.next('permission_request')
    await stack.api.turns.stop.mutate({ thread: { id: turn.threadId } })
    expect(await stack.api.approvals.list.query()).toEqual([])
    await expect(answer(id, 'allow')).rejects.toThrow('Its turn has ended, so nothing was run')
    expect([(await turn.ended()).status, made('stopped')]).toEqual(['stopped', false])
  })

  it('remembers "always" for a command prefix, until it is revoked', async () => {
    const turn = await send(stack.api, 'careful', '$ mkdir one')
    expect(await answer((await turn.next('permission_request')).id, 'allow', true)).toEqual({
      rules: ['run(mkdir *)'],
    })
    await turn.ended()
    expect((await ask(stack.api, 'careful', '$ mkdir two && echo made')).types).not.toContain(
      'permission_request',
    )

    const compound = await send(stack.api, 'careful', '$ mkdir three; touch smuggled')
    await answer((await compound.next('permission_request')).id, 'deny')
    await compound.ended()

    const [rule] = await stack.api.approvals.rules.query({ agent: 'careful' })
    await stack.api.approvals.revokeRule.mutate({ id: rule!.id })
    const after = await send(stack.api, 'careful', '$ mkdir four')
    await answer((await after.next('permission_request')).id, 'deny')
    await after.ended()
    expect(['one', 'two', 'three', 'smuggled', 'four'].filter(made)).toEqual(['one', 'two'])
  })

  it('shows the diff of an edit before it is made, and remembers "always" for the tool', async () => {
    writeFileSync(join(folder, 'note.txt'), 'old\n')
    const turn = await send(stack.api, 'careful', 'call write {"path":"note.txt","content":"new\\n"}')
    const request = await turn.next('permission_request')
    expect(request.diffs).toMatchObject([{ oldText: 'old\n', newText: 'new\n' }])
    await answer(request.id, 'allow', true)
    await turn.ended()
    expect(
      (await ask(stack.api, 'careful', 'call write {"path":"more.txt","content":"x"}')).types,
    ).not.toContain('permission_request')
    expect(made('more.txt')).toBe(true)
  })

  it('never asks about reading, yet holds deny rules against reads, commands and the bridge', async () => {
    writeFileSync(join(folder, 'open.txt'), 'plain words')
    writeFileSync(join(folder, 'secret.txt'), 'hidden words')
    const script = [
      'call read {"path":"open.txt"}',
      `call read {"path":"${folder}/./secret.txt"}`,
      '$ echo hi && /bin/rm open.txt',
      'call send_file {"path":"open.txt"}',
      'call sandbox_rules {}',
    ]
    const { events, types, output } = await ask(stack.api, 'careful', script.join('\n'))
    expect(types).not.toContain('permission_request')
    expect(types).not.toContain('file')
    expect(ofType(events, 'tool_result').map(({ ok }) => ok)).toEqual([true, false, false, false, true])
    expect(output).toContain('plain words')
    expect(output).not.toContain('hidden words')
    expect(output).toContain(`Your folder: ${folder}`)
    expect(made('open.txt')).toBe(true)
  })
})
