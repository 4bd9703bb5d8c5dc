import { afterAll, describe, expect, it } from 'vitest'
import { checkHarness } from './kit'
import { missing } from './programs'
import { createScratch } from './stack'

/** Installs each from its maker's packages, and runs the kit on it. `skipped` is all that it may leave unchecked. */
export function describeRealHarnesses(harnesses: Record<string, { skipped: string[] }>) {
  describe.skipIf(missing('bwrap'))('the conformance kit', () => {
    const scratch = createScratch()
    const home = scratch.folder('home')
    afterAll(() => scratch.close())

    it.each(Object.entries(harnesses))('passes the real %s', async (name, { skipped }) => {
      expect(await checkHarness(scratch, home, name)).toEqual({ code: 0, failed: {}, skipped })
    })
  })
}
