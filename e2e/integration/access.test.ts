import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { apiRouter } from '../../apps/web/src/entry/api-router'
import { routes } from '../../apps/web/src/entry/routes'
import type { Access } from '../../apps/web/src/platform/authz/authorize'
import { PERMISSIONS } from '../../apps/web/src/platform/authz/permissions'
import { ask, ofType, send, socketClient } from '../support/api'
import { enrolBareNode } from '../support/bare-node'
import { databaseUrlOf, sql } from '../support/services'
import { OWNER, type Stack, cannotRunStack, startStack } from '../support/stack'

type Procedure = { _def: { type: 'query' | 'mutation' | 'subscription'; meta?: { access: Access } } }
const procedures = Object.entries(apiRouter._def.procedures as unknown as Record<string, Procedure>).map(
  ([path, { _def }]) => ({
    path,
    type: _def.type,
    access: _def.meta?.access,
  }),
)
const isOpen = (access: Access | undefined) => typeof access === 'object'
const isPermission = (access: Access | undefined): access is keyof typeof PERMISSIONS =>
  typeof access === 'string' && access in PERMISSIONS

it('leaves open to anyone only what is listed here', () => {
  expect(procedures.filter(({ access }) => !access)).toEqual([])
  expect([...procedures, ...routes].filter(({ access }) => isOpen(access)).map(({ path }) => path)).toEqual([
    'account.signIn',
    'account.checkLink',
    'account.resetPassword',
    'account.device.start',
    'account.device.collect',
    'setup.status',
    'setup.createOwner',
    '/healthz',
    '/api/trpc/*',
    '/api/node/join',
    '/install.sh',
    '/downloads/paddock-node.tgz',
  ])
})

describe.skipIf(cannotRunStack())('access', () => {
  let stack: Stack
  beforeAll(async () => void (stack = await startStack()))
  afterAll(() => stack?.close())

  async function statusOf(token: string | undefined, method: string, path: string, body?: unknown) {
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) }
    return (
      await fetch(stack.url + path, {
        method,
        headers,
        body: method === 'GET' ? undefined : JSON.stringify(body ?? {}),
      })
    ).status
  }
  const call = (
    token: string | undefined,
    { path, type }: { path: string; type: string },
    input: object = {},
  ) =>
    type === 'query'
      ? statusOf(token, 'GET', `/api/trpc/${path}?input=${encodeURIComponent(JSON.stringify(input))}`)
      : statusOf(token, 'POST', `/api/trpc/${path}`, input)
  const visit = (token: string | undefined, { method, path }: (typeof routes)[number]) =>
    statusOf(token, method === 'ALL' ? 'POST' : method, path.replaceAll(/:\w+|\*/g, 'x'))

  /** There is no way to add a person yet but the database. They get the owner's password. */
  async function addMember(name: string, role: string, teamId?: string) {
    const url = databaseUrlOf(stack.server)
    const team = teamId ?? (await stack.api.account.me.query()).team!.id
    const email = `${name}@example.com`
    await sql(url, `INSERT INTO "Team" (id, name) VALUES ($1, $1) ON CONFLICT DO NOTHING`, [team])
    await sql(
      url,
      `INSERT INTO "User" (id, name, email, "passwordHash") SELECT $1, $1, $2, "passwordHash" FROM "User" LIMIT 1`,
      [name, email],
    )
    await sql(url, `INSERT INTO "Member" ("teamId", "userId", role) VALUES ($1, $2, $3)`, [team, name, role])
    return (await stack.api.account.signIn.mutate({ email, password: OWNER.password, label: 'tests' })).token
  }

  it('refuses everything else without a sign-in, and keeps nodes and people to their own routes', async () => {
    const { credential } = await enrolBareNode(stack.url, stack.api, 'bare')
    const statuses: Record<string, number[]> = {}
    for (const procedure of procedures.filter(
      ({ access, type }) => !isOpen(access) && type !== 'subscription',
    )) {
      statuses[procedure.path] = [await call(undefined, procedure), await call(credential, procedure)]
    }
    for (const route of routes.filter(({ access }) => !isOpen(access))) {
      statuses[`${route.method} ${route.path}`] = [
        await visit(undefined, route),
        await visit(route.access === 'node' ? stack.token : credential, route),
      ]
    }
    expect(Object.keys(statuses).length).toBeGreaterThan(40)
    expect(Object.entries(statuses).filter(([, seen]) => seen.some((status) => status !== 401))).toEqual([])
  })

  it.each(['admin', 'member', 'viewer'] as const)(
    'lets the role %s do what the permission table says, and no more',
    async (role) => {
      const token = await addMember(role, role)
      const wrong: string[] = []
      for (const entry of [...procedures.filter(({ type }) => type !== 'subscription'), ...routes]) {
        if (!isPermission(entry.access)) continue
        const status = 'method' in entry ? await visit(token, entry) : await call(token, entry)
        if ((status === 403) === PERMISSIONS[entry.access].roles.includes(role) || status >= 500)
          wrong.push(`${entry.path}: ${status}`)
      }
      expect(wrong).toEqual([])
    },
  )

  it('shows another team’s owner nothing, and answers "not found" for each thing that they name', async () => {
    await stack.addAgent('ours')
    const { id: attachment } = await (
      await stack.fetch('/api/attachments?name=a.txt', { method: 'POST', body: 'a' })
    ).json()
    await ask(stack.api, 'ours', 'say hello', { attachments: [attachment] })
    const turn = await send(stack.api, 'ours', '$ ls\n$ true')
    await stack.api.approvals.answer.mutate({
      id: (await turn.next('permission_request')).id,
      decision: 'allow',
      always: true,
    })
    const approval = await turn.next('permission_request', 1)
    const [rule] = await stack.api.approvals.rules.query({})
    const outsider = await addMember('outsider', 'owner', 'another-team')

    const agent = { name: 'ours' }
    const thread = { id: turn.threadId }
    const naming = {
      ...Object.fromEntries(
        ['get', 'spec', 'start', 'stop', 'remove', 'logs', 'network'].map((verb) => [
          `agents.${verb}`,
          agent,
        ]),
      ),
      ...Object.fromEntries(
        ['edit', 'remove', 'models'].map((verb) => [`providers.${verb}`, { name: 'model' }]),
      ),
      'nodes.revoke': { name: 'first' },
      'files.list': { agent: 'ours' },
      'threads.get': thread,
      'threads.events': thread,
      'turns.send': { agent: 'ours', text: 'hi' },
      'turns.stop': { thread },
      'approvals.answer': { id: approval.id, decision: 'allow' },
      'approvals.revokeRule': { id: rule!.id },
    }
    const statuses: Record<string, number> = {}
    for (const [path, input] of Object.entries(naming))
      statuses[path] = await call(
        outsider,
        procedures.find((entry) => entry.path === path)!,
        input,
      )
    for (const path of [`/api/attachments/${attachment}`, '/api/files?agent=ours&path=x'])
      statuses[path] = await statusOf(outsider, 'GET', path)
    expect(Object.entries(statuses).filter(([, status]) => status !== 404)).toEqual([])

    const { api, close } = socketClient(stack.url, outsider)
    const lists = await Promise.all([
      api.agents.list.query(),
      api.nodes.list.query(),
      api.providers.list.query(),
      api.approvals.list.query(),
      api.approvals.rules.query({}),
      api.threads.list.query({}).then(({ items }) => items),
      api.usage.calls.query({}).then(({ items }) => items),
      api.audit.list.query({}).then(({ items }) => items.filter(({ actor }) => actor !== 'outsider')),
    ])
    const refusal = await new Promise<Error>((resolve) =>
      api.threads.watch.subscribe({ ...thread, after: 0 }, { onError: resolve }),
    )
    close()
    expect(lists.flat()).toEqual([])
    expect(refusal.message).toContain('no such thread')
    expect(ofType(await turn.events(), 'permission_answer')).toHaveLength(1)
  })
})
