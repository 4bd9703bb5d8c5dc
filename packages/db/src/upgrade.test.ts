import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { createClient } from './create-client'
import { servePglite } from './embedded/serve-pglite'
import { socketUrl } from './embedded/socket-url'
import { migrate } from './migrate'
import { MIGRATIONS } from './test-support/test-database'

const FIRST = '20261225125123_init'

const STORED = [
  `INSERT INTO "Team" (id, name) VALUES ('team', 'Team')`,
  `INSERT INTO "User" (id, email, name) VALUES ('user', 'owner@example.com', 'Owner')`,
  `INSERT INTO "Member" ("teamId", "userId", role) VALUES ('team', 'user', 'owner')`,
  `INSERT INTO "Provider" (id, "teamId", "ownerId", name, kind, "baseUrl") VALUES ('provider', 'team', 'user', 'work', 'openai', '')`,
  `INSERT INTO "Agent" (id, "teamId", "ownerId", name, "providerId", source, spec) VALUES ('agent', 'team', 'user', 'fixer', 'provider', '', '{}')`,
  `INSERT INTO "Thread" (id, "teamId", "agentId", "ownerId", name, title, "updatedAt") VALUES ('thread', 'team', 'agent', 'user', 'main', 'Hello', now())`,
  `INSERT INTO "UsageRecord" (id, "teamId", at, "agentId", "agentName", "turnId", "userId", "providerName", model, status,
    "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", "costUsd", "durationMs")
  SELECT at, 'team', at::timestamptz, 'agent', 'fixer', 'turn', 'user', 'work', 'm', 200, 2000000000, 2, 3, 4, cost, 5
  FROM (VALUES ('2026-01-01T00:00Z', 0.25), ('2026-01-01T23:59Z', NULL), ('2026-01-02T00:00Z', 1)) AS calls(at, cost)`,
]

it('opens a database of the first format whole, with its things private and its usage summed by day', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-db-'))
  const stop = await servePglite({ socketDir: folder })
  const db = createClient(socketUrl(folder), () => {})
  onTestFinished(async () => {
    await db.$disconnect().then(stop)
    rmSync(folder, { recursive: true })
  })
  cpSync(join(MIGRATIONS, FIRST), join(folder, 'first', FIRST), { recursive: true })
  await migrate(socketUrl(folder), join(folder, 'first'))
  for (const statement of STORED) await db.$executeRawUnsafe(statement)

  await migrate(socketUrl(folder), MIGRATIONS)
  expect(await db.agent.findMany({ include: { threads: true, provider: true, team: true } })).toMatchObject([
    {
      name: 'fixer',
      grants: [],
      threads: [{ title: 'Hello', shared: false }],
      provider: { grants: [] },
      team: { caps: null, auditDays: null },
    },
  ])
  for (const grain of ['detail', 'agent', 'member', 'team'] as const) {
    const days = await db.usageDay.findMany({ where: { grain }, orderBy: { day: 'asc' } })
    expect(
      days.map(({ calls, unpricedCalls, inputTokens, costUsd }) => [
        calls,
        unpricedCalls,
        inputTokens,
        costUsd.toNumber(),
      ]),
    ).toEqual([
      [2, 1, 4e9, 0.25],
      [1, 0, 2e9, 1],
    ])
  }
})
