import { expect, it } from 'vitest'
import { staleParts } from './stale-parts.mjs'

it.each([
  ['apps/web/src/features/nodes/ui/node-card.tsx', ''],
  ['apps/web/src/features/nodes/server/router.ts', 'server'],
  ['apps/harness/src/main.ts', 'harness package'],
  ['packages/db/prisma/schema/nodes.prisma', 'client cli node server package'],
  ['package.json', 'client cli node server harness package'],
])('a change to %s rebuilds "%s"', (path, parts) => {
  expect(staleParts([path]).join(' ')).toBe(parts)
})
