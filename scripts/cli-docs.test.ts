import { readFile } from 'node:fs/promises'
import { expect, test } from 'vitest'
import { CLI_DOCS, renderCliDocs } from './cli-docs'

test('docs/cli.md is what `npx tsx scripts/cli-docs.ts` would write', async () => {
  expect(await readFile(CLI_DOCS, 'utf8')).toBe(await renderCliDocs())
})
