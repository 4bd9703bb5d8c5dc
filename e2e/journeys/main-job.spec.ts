import { HOLD, MODEL_KEY, MODEL_NAME, startModel } from '../support/model'
import { OWNER, createScratch, startServer } from '../support/stack'
import { FIX, createRepository } from './support/repository'
import {
  approval,
  banner,
  button,
  conversation,
  field,
  goTo,
  heading,
  link,
  replies,
  say,
} from './support/steps'
import { expect, needs, test } from './support/test'

needs('git')

const REQUEST = 'The checkout total is wrong and its test fails. Please fix it.'
const SCRIPT = `$ npm test
call read {"path":"total.js"}
call edit ${JSON.stringify(FIX)}
$ npm test
$ git commit -am "Count every unit in the total"
say The total ignored **quantity**. ${HOLD} It is fixed, tested and committed.`

test('a newcomer gets a failing test fixed, by the browser alone', async ({ page }) => {
  const scratch = createScratch()
  const model = await startModel()
  try {
    const repository = createRepository(scratch.folder('shop'))
    expect(repository.testPasses()).toBe(false)
    model.script(REQUEST, SCRIPT)
    const server = await startServer(scratch, { command: ['up', '--lend', repository.folder] })
    const setupUrl = server.setupUrl!

    await test.step('whoever comes without the link gets nothing', async () => {
      await page.goto(server.url)
      await expect(heading(page, 'This server has no owner yet')).toBeVisible()
      await page.goto(setupUrl.slice(0, -4))
      await expect(page.getByText('copied only in part')).toBeVisible()
    })

    await test.step('create the owner', async () => {
      await page.goto(setupUrl)
      await field(page, 'Email').fill(OWNER.email)
      await field(page, 'Password').fill('short')
      await button(page, 'Create account').click()
      await expect(field(page, 'Password')).toHaveAccessibleDescription(/Use at least 8 characters/)
      await field(page, 'Password').fill(OWNER.password)
      await button(page, 'Create account').click()
      await expect(page.getByText('1 of 4 steps done')).toBeVisible()
    })

    await test.step('add a provider', async () => {
      await link(page, 'Add a provider').click()
      await page.getByRole('radio', { name: 'Anthropic' }).check()
      await field(page, 'API key').fill(MODEL_KEY)
      await field(page, 'Base URL').fill(model.url)
      await button(page, 'Add provider').click()
      await expect(page.getByRole('region', { name: 'Provider anthropic' })).toBeVisible()
    })

    await test.step('create an agent', async () => {
      await goTo(page, 'Home')
      await link(page, 'Create an agent').click()
      await field(page, 'Name').fill('coder')
      await expect(field(page, 'Model')).toHaveValue(MODEL_NAME)
      await button(page, 'Lent folders').click()
      await page.getByRole('option', { name: repository.folder }).click()
      await button(page, 'Create agent').click()
      await expect(page.getByText('Ready', { exact: true })).toBeVisible()
    })

    await test.step('approve its work', async () => {
      await link(page, 'Send a first message').click()
      await say(page, REQUEST)
      const allow = (shown: string) => button(approval(page).filter({ hasText: shown }), 'Allow').click()

      await allow('npm test')
      await expect(approval(page)).toContainText('sum += item.price * item.quantity')
      expect(repository.testPasses()).toBe(false)
      if (process.env.README_SCREENSHOT) await page.screenshot({ path: 'docs/images/thread.png' })
      await allow('change a file')
      await allow('npm test')
      await allow('git commit')
    })

    await test.step('watch the reply stream', async () => {
      await expect(replies(page).locator('strong')).toHaveText('quantity')
      await expect(replies(page)).not.toContainText('committed')
      await expect.poll(model.isHolding).toBe(true)
      model.release()
      await expect(replies(page)).toContainText('It is fixed, tested and committed.')
      await expect(button(page, 'Stop')).toBeHidden()
      expect(repository.testPasses()).toBe(true)
      expect(repository.git('log', '-1', '--format=%s')).toBe('Count every unit in the total\n')
    })

    await test.step('find the whole thread after a restart', async () => {
      await server.stop()
      await expect(banner(page)).toBeVisible()
      await server.start()
      await expect(banner(page)).toBeHidden()

      await page.goto(new URL(setupUrl).origin)
      await page.getByRole('link', { name: REQUEST }).click()
      await expect(replies(page)).toContainText('It is fixed, tested and committed.')
      await expect(conversation(page).getByText('Allowed by owner')).toHaveCount(4)
      for (const run of await conversation(page).getByRole('button', { name: 'npm test' }).all())
        await run.click()
      await expect(conversation(page).locator('pre')).toHaveText([/fail 1/, /fail 0/])

      await page.goto(setupUrl)
      await expect(page.getByText('This link has been used')).toBeVisible()
    })
  } finally {
    await scratch.close()
    await model.stop()
  }
})
