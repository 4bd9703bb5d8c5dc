import { test as base, expect } from '@playwright/test'
import { missing } from '../../support/programs'
import { type Stack, startStack } from '../../support/stack'

export const test = base.extend<{ guards: void }, { stack: Stack }>({
  /** One for all journeys that need nothing special of it. Each makes agents of its own. */
  stack: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads the pattern to see what a fixture needs.
    async ({}, provide) => {
      const stack = await startStack()
      await provide(stack)
      await stack.close()
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  /** No journey may leave an uncaught error in any of its tabs. */
  guards: [
    async ({ context }, provide) => {
      const errors: string[] = []
      context.on('weberror', (error) => errors.push(String(error.error().stack)))
      await provide()
      expect(errors).toEqual([])
    },
    { auto: true },
  ],
})

/** Call at the top of a file. */
export function needs(...programs: string[]) {
  const all = ['chromium', 'bwrap', ...programs]
  test.skip(missing(...all), `Needs ${all.join(', ')}.`)
}

export { expect }
