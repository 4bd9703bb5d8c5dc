import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { ask } from '../support/api'
import { MODEL_KEY, MODEL_NAME } from '../support/model'
import { type HarnessSite, type Variant, newKey, publishHarnesses } from '../support/outside-harness'
import { commandLineOf, descendantsOf } from '../support/processes'
import { type Stack, cannotRunStack, startStack } from '../support/stack'
import { waitFor } from '../support/wait'

const atStart = (code: string): Variant['patch'] => ({
  'acp.mjs': ['const OPTIONS', `${code}\nconst OPTIONS`],
})

describe.skipIf(cannotRunStack())('outside harnesses', () => {
  let stack: Stack
  let site: HarnessSite
  const sandboxed = () => descendantsOf(stack.node.process.pid).map(commandLineOf).filter(Boolean)
  const shelf = (name: string) => readdirSync(join(stack.node.home, 'node/harnesses', name)).toSorted()
  const actions = async (action: string) =>
    (await stack.api.audit.list.query({ action })).items.map((entry) => entry.action)
  const settled = (name: string) =>
    waitFor(`${name} to settle`, async () => {
      const agent = await stack.api.agents.get.query({ name })
      return agent.status !== 'starting' && agent.install?.state !== 'installing' && agent
    })

  const add = (name: string, variant: Variant = {}) =>
    stack.addHarness(site.publish('acp', { ...variant, manifest: { name, ...variant.manifest } }))
  const addAgent = (name: string, spec = {}) =>
    stack.addAgent(name, {
      harness: name,
      model: { provider: 'chat', name: MODEL_NAME },
      tools: { approve: 'auto' },
      ...spec,
    })

  beforeAll(async () => {
    ;[stack, site] = await Promise.all([startStack(), publishHarnesses()])
    await stack.node.run(['node', 'lend', '--port', String(site.port)])
    await stack.addChatProvider('chat')
  })
  afterAll(async () => {
    site?.stop()
    await stack?.close()
  })

  it('is added after its key and needs are shown, installed once and read-only, and used like any other', async () => {
    const url = site.publish('endpoint')
    const unasked = await stack.cli(['harness', 'add', url]).done
    expect(unasked.code).toBe(2)
    expect(unasked.stderr).toMatch(/Author’s key +[\w-]{43}.*nothing beyond the sandbox/s)
    expect((await stack.cli(['harness', 'add', url, '--yes']).done).code).toBe(0)

    const installing = await stack.cli(['harness', 'install', ' Tiny-Endpoint ']).done
    expect(installing.stdout).toContain('tiny-endpoint 1.0.0 is installed on first')
    await addAgent('tiny-endpoint')
    await addAgent('twin', { harness: 'tiny-endpoint' })
    expect(site.requests.filter((path) => path.endsWith('.tar.gz'))).toHaveLength(1)

    const installed = join(stack.node.home, 'node/harnesses/tiny-endpoint', shelf('tiny-endpoint')[0]!)
    const turn = await ask(stack.api, 'twin', `$ touch ${installed}/loop.mjs; env`)
    expect(turn.types).toEqual([
      'user_message',
      'turn_start',
      'tool_call',
      'tool_result',
      'assistant_message',
      'usage',
      'turn_end',
    ])
    expect(turn.output).toContain('Read-only file system')
    expect(turn.output).toContain('MODEL_KEY=placeholder-')
    expect(turn.output).not.toContain(MODEL_KEY)
    expect((await stack.cli(['harness', 'list']).done).stdout).toMatch(
      /tiny-endpoint.*\(outside\).*first: 1\.0\.0/,
    )

    await expect(stack.api.harnesses.remove.mutate({ name: 'tiny-endpoint' })).rejects.toThrow(
      'These agents use it',
    )
    for (const name of ['twin', 'tiny-endpoint']) await stack.api.agents.remove.mutate({ name })
    await stack.api.harnesses.remove.mutate({ name: 'tiny-endpoint' })
    expect(await actions('harness')).toEqual(['harness.remove', 'harness.install', 'harness.add'])
  })

  it('refuses a changed manifest, another key, an older version, and a name that is taken', async () => {
    await add('pinned', { version: '1.1.0' })
    await expect(add('pinned', { version: '2.0.0', key: newKey() })).rejects.toThrow(/pinned to the key/)
    await expect(add('pinned', { version: '1.0.9' })).rejects.toThrow(/needs a higher version/)
    await expect(add('builtin')).rejects.toThrow(/comes with Paddock/)

    const url = site.publish('acp', { version: '3.0.0', manifest: { name: 'pinned' } })
    const { signature } = await stack.api.harnesses.preview.mutate({ url })
    site.publish('acp', { version: '3.0.1', manifest: { name: 'pinned' } })
    await expect(stack.api.harnesses.add.mutate({ url, signature })).rejects.toThrow(
      /changed since it was shown/,
    )
    site.files.set('/pinned.json', String(site.files.get('/pinned.json')).replace('acp.mjs', 'other.mjs'))
    await expect(stack.api.harnesses.preview.mutate({ url })).rejects.toThrow(/signature does not match/)
    expect((await stack.api.harnesses.list.query()).at(-1)).toMatchObject({
      name: 'pinned',
      version: '1.1.0',
    })
  })

  it('fails on a wrong hash with the log, keeps nothing, and waits before it tries again', async () => {
    await add('tampered', { sha256: '0'.repeat(64) })
    const { status, problem } = await addAgent('tampered')
    expect(status).toBe('failed')
    expect(problem).toMatchObject({
      code: 'install_failed',
      cause: expect.stringContaining('The hash is wrong'),
    })
    const { retryAt } = (await stack.api.harnesses.progress.query({ name: 'tampered' }))!
    expect(Date.parse(retryAt!)).toBeGreaterThan(Date.now())
    expect(shelf('tampered')).toEqual([])
    expect((await ask(stack.api, 'tampered', 'Hello')).reason).toContain('The hash is wrong')

    await add('tampered', { version: '1.0.1' })
    expect(await settled('tampered')).toMatchObject({ status: 'ready', problem: null })
  })

  it('rolls back an upgrade that crashes or hangs at its start, and then takes a sound one', async () => {
    await add('upgraded')
    await addAgent('upgraded')
    await ask(stack.api, 'upgraded', 'The gate is red.', { thread: 'kept' })
    const before = shelf('upgraded')

    const faults = [
      ['1.1.0', "console.error('No such module'); process.exit(3)", /It ended.*No such module/s],
      [
        '1.2.0',
        "console.error('Thinking'); await new Promise(() => setInterval(() => {}, 1000))",
        /did not start within 3 s.*Thinking/s,
      ],
    ] as const
    for (const [version, code, cause] of faults) {
      await add('upgraded', { version, patch: atStart(code), manifest: { startSeconds: 3 } })
      const install = await waitFor('the failure', async () => {
        const agent = await settled('upgraded')
        return agent.status === 'ready' && agent.install?.wanted === version && agent.install
      })
      expect(install).toMatchObject({
        state: 'failed',
        version: '1.0.0',
        problem: { cause: expect.stringMatching(cause) },
      })
      expect(shelf('upgraded')).toEqual(before)
      expect(sandboxed().join()).not.toContain(version)
      expect((await ask(stack.api, 'upgraded', 'say Still here.', { thread: 'kept' })).reply).toBe(
        'Still here.',
      )
    }

    await add('upgraded', { version: '1.3.0', patch: { 'loop.mjs': ['very small', 'brand new'] } })
    await settled('upgraded')
    await ask(stack.api, 'upgraded', 'And now?', { thread: 'kept' })
    expect(stack.model.requests.at(-1)!.body).toMatch(/brand new.*The gate is red/s)
  })

  it('shows a harness that dies at its start as failed, backs off, and logs noise', async () => {
    const noise = `process.stdout.write('Welcome!\\n{"level":"info"}\\n> ')`
    const dies =
      "if ((await import('node:fs')).existsSync('poison')) { console.error('Poisoned'); process.exit(7) }"
    await add('frail', { patch: atStart(`${noise}\n${dies}`) })
    await addAgent('frail')
    expect((await ask(stack.api, 'frail', '$ touch poison', { thread: 'awake' })).status).toBe('completed')
    expect((await stack.api.agents.logs.query({ name: 'frail' })).join()).toMatch(/Welcome!.*"level":"info"/)

    for (let count = 0; count < 2; count += 1)
      expect((await ask(stack.api, 'frail', 'Hello')).reason).toMatch(/exited with code 7.*Poisoned/s)
    const failed = await waitFor(
      'the state',
      async () => (await stack.api.agents.get.query({ name: 'frail' })).problem,
    )
    expect(failed).toMatchObject({ code: 'harness_failed', cause: expect.stringContaining('Poisoned') })
    const waits = async () =>
      JSON.stringify((await ask(stack.api, 'frail', 'Hello')).events).includes('It is started again in')
    await waitFor('a pause before a restart', waits)

    await ask(stack.api, 'frail', '$ rm poison', { thread: 'awake' })
    expect((await ask(stack.api, 'frail', 'say Back.')).reply).toBe('Back.')
    await waitFor(
      'the agent to be ready',
      async () => (await stack.api.agents.get.query({ name: 'frail' })).status === 'ready',
    )
  })

  it('runs a harness with needs only while the machine’s owner allows them', async () => {
    const needs = [{ kind: 'port', port: stack.model.port, reason: 'To reach its index' }]
    await add('needy', { manifest: { needs } })
    const { problem } = await addAgent('needy')
    expect(problem).toMatchObject({
      cause: expect.stringContaining('(To reach its index)'),
      command: 'paddock harness allow needy',
    })
    expect(shelf('needy')).toEqual(['asked.json'])
    await expect(stack.node.run(['harness', 'allow', 'needy'])).rejects.toThrow(/To reach its index.*--yes/s)

    const becomes = (status: string) =>
      waitFor(status, async () => (await stack.api.agents.get.query({ name: 'needy' })).status === status)
    const probe = `$ curl -s http://localhost:${stack.model.port}/v1/models`
    await stack.node.run(['harness', 'allow', 'needy', '--yes'])
    await becomes('ready')
    expect((await ask(stack.api, 'needy', probe)).output).toContain('Incorrect API key')
    expect((await ask(stack.api, 'frail', probe)).output).not.toContain('Incorrect API key')

    await add('needy', {
      version: '1.1.0',
      manifest: { needs: [...needs, { kind: 'lan', reason: 'To print' }] },
    })
    await becomes('failed')
    await stack.node.run(['harness', 'allow', 'needy', '--yes'])
    await becomes('ready')
    await ask(stack.api, 'needy', 'Hello')
    await stack.node.run(['harness', 'disallow', 'needy'])
    await becomes('failed')
    await waitFor('its sandbox to end', () => !sandboxed().join().includes('/needy/'))
    expect(await actions('node.allow_needs')).toHaveLength(3)
  })

  it('keeps the earlier version at work while an upgrade hangs, and ends that install on an emergency stop', async () => {
    site.settings.stall = true
    const fetched = site.requests.length
    await add('upgraded', { version: '2.0.0' })
    await waitFor('the download', () => site.requests.slice(fetched).some((path) => path.endsWith('.tar.gz')))
    expect((await ask(stack.api, 'upgraded', 'say At work.')).reply).toBe('At work.')

    const target = { kind: 'node', name: 'first' } as const
    await stack.api.halts.set.mutate({ target })
    await waitFor('every sandbox to end', () => sandboxed().length === 0)
    await expect(stack.api.harnesses.install.mutate({ name: 'upgraded' })).rejects.toThrow('emergency stop')
    site.settings.stall = false
    await stack.api.halts.lift.mutate({ target })
    await waitFor(
      'the upgrade',
      async () => (await stack.api.harnesses.progress.query({ name: 'upgraded' }))?.version === '2.0.0',
    )
  })

  it('clears away an install that a crash cut off, and finishes it afresh', async () => {
    await add('cut')
    site.settings.stall = true
    const fetched = site.requests.length
    await stack.api.harnesses.install.mutate({ name: 'cut' })
    await waitFor('the download', () => site.requests.length > fetched)
    const shown = async () =>
      (await stack.api.harnesses.list.query()).find(({ name }) => name === 'cut')!.nodes[0]!.install
    expect(await waitFor('its progress', async () => (await shown())?.steps[0])).toMatch(/archive/)
    const processes = descendantsOf(stack.node.process.pid)

    await stack.node.stop('SIGKILL')
    await waitFor('its processes to end', () => processes.every((pid) => !commandLineOf(pid)))
    site.settings.stall = false
    await stack.node.start()
    expect((await waitFor('the verdict', async () => (await shown())?.problem)).cause).toContain('cut off')
    expect(shelf('cut')).toEqual([])
    expect((await addAgent('cut')).status).toBe('ready')
  })
})
