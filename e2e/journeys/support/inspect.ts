import { join } from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import { type Page, expect } from '@playwright/test'

const LOOKS = [
  { look: 'phone', colorScheme: 'dark', width: 375, height: 740 },
  { look: 'light', colorScheme: 'light', width: 1280, height: 800 },
] as const

/** Runs axe dark on a phone and light on a desktop. With SCREENSHOTS set to a folder, it keeps pictures there. */
export async function inspect(page: Page, name: string) {
  await expect(page.locator('h1')).toBeAttached()
  await expect(page.getByText('Loading…')).toHaveCount(0)
  for (const { look, colorScheme, width, height } of LOOKS) {
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize({ width, height })
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze()
    const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    expect.soft(faults, `${name}, ${look}`).toEqual([])
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), `${name}, width`).toBe(width)
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${look}.png`), fullPage: true })
  }
}
