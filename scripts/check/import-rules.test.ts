import { spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import config from '../../.dependency-cruiser.mjs'
import { missing } from '../../e2e/support/programs'
import { ROOT } from '../root.mjs'
import { NEEDS_NEWER_NODE, cruiserCommand } from './cruiser.mjs'

const web = (path: string) => `apps/web/src/${path}`
const feature = (path: string) => web(`features/${path}`)

/** The rule that an import breaks, its file, what it imports, and whether it takes only types. */
const BROKEN = [
  ['plugin-stands-alone', 'packages/plugins/providers/a/server', 'packages/plugins/providers/b/server'],
  ['only-lists-import-plugins', 'apps/agent-node/src/turns/run', 'packages/plugins/providers/b/server'],
  ['features-meet-at-index', feature('files/server/list'), feature('nodes/server/find'), 'type'],
  ['features-entered-at-index', web('entry/routes'), feature('nodes/server/find')],
  ['features-without-cycles', feature('egg/server/index'), feature('hen/server/index')],
  ['features-depend-downward', feature('providers/server/up'), feature('agents/server/index')],
  ['features-depend-downward', feature('threads/ui/up'), feature('chat/ui/index')],
  ['platform-knows-no-feature', web('platform/log'), feature('nodes/server/index'), 'type'],
  ['ui-knows-no-feature', web('ui/button'), feature('chat/ui/index')],
  ['screens-import-no-server-code', web('app/page'), feature('nodes/server/index')],
  ['screens-import-no-server-code', feature('nodes/ui/card'), web('platform/config')],
  ['apps-share-only-types', 'apps/cli/src/main', web('entry/api-router')],
  ['packages-know-no-app', 'packages/contracts/src/names', web('entry/api-router'), 'type'],
  ['prisma-has-one-home', feature('nodes/server/raw'), 'packages/db/src/create-client'],
  ['spawning-has-one-home', 'apps/agent-node/src/turns/shell', 'node:child_process'],
  ['no-test-code-in-product', 'apps/harness/src/main', 'apps/harness/src/test-support/model'],
  ['imports-resolve', 'apps/harness/src/lost', 'node:no-such-module'],
]

/** Closes the cycle above, which is reported only once. */
const WAY_BACK = [feature('hen/server/index'), feature('egg/server/index')]

const ALLOWED = [
  ['packages/plugins/providers/a/manifest', 'packages/plugin-kit/src/provider'],
  ['apps/agent-node/src/plugins', 'packages/plugins/providers/b/server'],
  [feature('agents/server/place'), feature('nodes/server/index')],
  [feature('nodes/ui/list'), feature('nodes/server/index'), 'type'],
  ['apps/cli/src/client', web('entry/api-router'), 'type'],
  [web('platform/db/open'), 'packages/db/src/create-client'],
  ['apps/agent-node/src/open-sandbox', 'node:child_process'],
]

describe.skipIf(NEEDS_NEWER_NODE && missing('node24'))('the import rules', () => {
  let root: string
  let violations: { from: string; rule: { name: string } }[]
  const brokenBy = (file: string) =>
    violations.filter(({ from }) => from === `${file}.ts`).map(({ rule }) => rule.name)

  function write(file: string, text: string) {
    mkdirSync(join(root, dirname(file)), { recursive: true })
    writeFileSync(join(root, `${file}.ts`), text)
  }

  beforeAll(() => {
    root = mkdtempSync(join(tmpdir(), 'paddock-imports-'))
    copyFileSync(join(ROOT, 'tsconfig.base.json'), join(root, 'tsconfig.base.json'))
    for (const [from, to, type = ''] of [...BROKEN.map((row) => row.slice(1)), WAY_BACK, ...ALLOWED]) {
      const isFile = !to.startsWith('node:')
      if (isFile && !existsSync(join(root, `${to}.ts`))) write(to, 'export class Thing {}')
      write(from, `import ${type} { Thing } from '${isFile ? `./${relative(dirname(from), to)}` : to}'`)
    }
    const [node, args] = cruiserCommand()
    const { stdout, stderr } = spawnSync(node, [...args, '--output-type', 'json'], {
      cwd: root,
      encoding: 'utf8',
    })
    if (!stdout) throw new Error(stderr)
    violations = JSON.parse(stdout).summary.violations
  })
  afterAll(() => rmSync(root, { recursive: true }))

  it.each(BROKEN)('%s refuses %s', (rule, from) => {
    expect(brokenBy(from)).toContain(rule)
  })

  it.each(ALLOWED)('let %s import %s', (from) => {
    expect(brokenBy(from)).toEqual([])
  })

  it('are each broken above', () => {
    expect(new Set(BROKEN.map(([rule]) => rule))).toEqual(new Set(config.forbidden!.map(({ name }) => name)))
  })
})
