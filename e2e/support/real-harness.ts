import { afterAll, describe, expect, it } from 'vitest'
import { checkHarness } from './kit'
import { missing } from './programs'
import { createScratch } from './stack'

/** Installs each from its maker's packages, and runs the whole kit on it. Only an endpoint has a proof to check. */
export function describeRealHarnesses(...names: string[]) {
  describe.skipIf(missing('bwrap'))('the conformance kit', () => {
    const scratch = createScratch()
    const home = scratch.folder('home')
    afterAll(() => scratch.close())

    it.each(names)('passes the real %s', async (name) => {
      expect(await checkHarness(scratch, home, name)).toEqual({ code: 0, failed: {}, skipped: ['proof'] })
    })
  })
}
