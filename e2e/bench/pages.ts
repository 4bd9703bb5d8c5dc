import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/root.mjs'
import type { Api } from '../support/api'
import { createDatabase, sql } from '../support/services'
import startServices from '../support/shared-services'
import { type Stack, startStack } from '../support/stack'
import { budgetChecks } from './controls'
import { type Result, compare, timed } from './measure'

const MEMBER = 'member-7@example.com'
const monthAgo = new Date(Date.now() - 30 * 86_400_000).toISOString().slice(0, 10)

/** The migration's own statement, which sums all that is on record. */
const SUM_DAYS = /INSERT INTO "UsageDay"[^;]+/.exec(
  readFileSync(join(ROOT, 'packages/db/prisma/migrations/20261225152100_teams/migration.sql'), 'utf8'),
)![0]

/** Ninety days of twenty people, each of whom uses all of ten agents. */
async function stackWith(rows: number) {
  const url = await createDatabase()
  const stack = await startStack({
    node: false,
    env: { DATABASE_URL: url, REDIS_URL: process.env.TEST_REDIS_URL },
  })
  const series = `FROM "Team" t, generate_series(1, ${rows}) n, LATERAL (SELECT now() - (${rows} - n) * interval '90 days' / ${rows} AS at) a`
  await sql(
    url,
    `INSERT INTO "User" (id, email, name) SELECT 'member-' || n, 'member-' || n || '@example.com', 'Member ' || n FROM generate_series(0, 19) n;
    INSERT INTO "Member" ("teamId", "userId", role) SELECT t.id, u.id, 'member' FROM "Team" t, "User" u WHERE u.id LIKE 'member-%';
    INSERT INTO "UsageRecord" (id, "teamId", at, "agentId", "agentName", "turnId", "userId", "providerName", model, status,
      "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", "costUsd", "durationMs")
    SELECT 'u' || n, t.id, at, 'agent-' || n % 10, 'agent-' || n % 10, 'turn-' || n / 5, 'member-' || n / 10 % 20, 'model',
      'model-' || n % 10 % 3, 200, 100, 500, 20000, 1000, 0.02, 3000 ${series};
    ${SUM_DAYS};
    INSERT INTO "AuditEntry" (id, "teamId", at, "actorKind", "actorId", "actorName", action, target, detail)
    SELECT 'a' || n, t.id, at, 'member', 'member-' || n / 10 % 20, 'Member',
      (CASE WHEN n % 5000 = 1 THEN 'member.invite' WHEN n % 7 = 0 THEN 'secret.use' ELSE 'approval.allow_by_rule' END),
      'agent-' || n % 10, '{"tool": "run", "subject": "npm test"}' ${series}`,
  )
  await sql(url, 'VACUUM ANALYZE')
  await sql(url, 'CHECKPOINT')
  return stack
}

const usagePage = (filter: object, by: 'agent' | 'member' | 'model') => (api: Api) =>
  Promise.all([api.usage.report.query({ ...filter, by }), api.usage.calls.query({ days: 30, ...filter })])

const PAGES: Record<string, Record<string, (api: Api) => Promise<unknown>>> = {
  Usage: {
    'by agent': usagePage({}, 'agent'),
    'by member': usagePage({}, 'member'),
    'by model': usagePage({}, 'model'),
    'one member': usagePage({ member: MEMBER }, 'agent'),
    'one agent by member': usagePage({ agent: 'agent-3' }, 'member'),
    budgets: (api) => api.budgets.list.query(),
  },
  Audit: {
    newest: (api) => api.audit.list.query({}),
    'a month back': (api) => api.audit.list.query({ to: monthAgo }),
    'one member': (api) => api.audit.list.query({ actor: MEMBER }),
    'one target': (api) => api.audit.list.query({ target: 'agent-3' }),
    'a common area': (api) => api.audit.list.query({ action: 'approval' }),
    'a rare area': (api) => api.audit.list.query({ action: 'member' }),
    'an action that never happened': (api) => api.audit.list.query({ action: 'team.halt' }),
  },
}

/** Each screen's worst view, on PostgreSQL, with a million rows against ten thousand. */
export async function longHistory(): Promise<Result[]> {
  const stopServices = await startServices()
  const stacks: Stack[] = []
  try {
    for (const rows of [10_000, 1_000_000]) stacks.push(await stackWith(rows))
    const [small, large] = stacks as [Stack, Stack]
    const results: Result[] = []
    for (const [screen, views] of Object.entries(PAGES)) {
      const measured: Result[] = []
      for (const [view, load] of Object.entries(views)) {
        const { baseline, subject } = await compare(
          31,
          () => timed(() => load(small.api)),
          () => timed(() => load(large.api)),
        )
        const detail = `${subject.toFixed(1)} ms against ${baseline.toFixed(1)} ms with 10,000, in its worst view: ${view}`
        measured.push({
          measure: `${screen} page, 1,000,000 rows`,
          value: subject / baseline,
          unit: 'x',
          target: 2,
          detail,
        })
      }
      results.push(measured.reduce((a, b) => (b.value > a.value ? b : a)))
    }
    return [...results, await budgetChecks(large, 'PostgreSQL')]
  } finally {
    await Promise.all(stacks.map((stack) => stack.close()))
    await stopServices?.()
  }
}
