import { apiClient } from '../support/api'
import { OWNER, startStack } from '../support/stack'
import { button, field, fillSignIn, goTo, heading, pressAndConfirm, signIn } from './support/steps'
import { expect, needs, test } from './support/test'

needs()

test('the CLI is approved in the browser after signing in, and later revoked', async ({ page, stack }) => {
  const cli = apiClient(stack.url).account.device
  const { url, userCode, deviceCode } = await cli.start.mutate({ label: 'build-box' })
  await page.goto(url)
  await fillSignIn(page, 'not the password')
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/password/i)
  await fillSignIn(page)
  for (const text of [userCode, 'build-box', '127.0.0.1'])
    await expect(page.getByText(text, { exact: true })).toBeVisible()
  await button(page, 'Approve').click()
  await expect(heading(page, 'The CLI is signed in')).toBeVisible()
  const signedIn = apiClient(stack.url, (await cli.collect.mutate({ deviceCode })).token!)
  expect((await signedIn.account.me.query()).user.email).toBe(OWNER.email)

  await page.goto(new URL('/account', url).href)
  await pressAndConfirm(page, page.getByRole('row', { name: 'CLI on build-box' }), 'Revoke')
  await expect(signedIn.account.me.query()).rejects.toMatchObject({ data: { code: 'unauthenticated' } })

  await button(page, 'Sign out').click()
  await expect(heading(page, 'Sign in')).toBeVisible()
  await page.goto(new URL('/nodes', url).href)
  await expect(heading(page, 'Sign in')).toBeVisible()
})

test('a changed password signs other browsers out, and a forgotten one is reset from the console', async ({
  page,
  browser,
}) => {
  const stack = await startStack({ node: false })
  const other = await browser.newPage()
  try {
    await signIn(other, stack.url)
    await signIn(page, stack.url)
    await goTo(page, 'owner')
    await field(page, 'Current password').fill('not the password')
    await field(page, 'New password').fill('soon to be forgotten')
    await button(page, 'Change password').click()
    await expect(field(page, 'Current password')).toHaveAccessibleDescription(
      'That is not your current password.',
    )
    await field(page, 'Current password').fill(OWNER.password)
    await button(page, 'Change password').click()
    await expect(heading(other, 'Sign in')).toBeVisible()

    await button(other, 'Forgot the password?').click()
    const command = await other.getByText('paddock admin').innerText()
    const { stdout } = await stack.launch(command.split(' ').slice(1), stack.server.env).done
    await other.goto(stack.url + /\/reset#[\w-]+/.exec(stdout)![0])
    await field(other, 'New password').fill('remembered this time')
    await button(other, 'Set password and sign in').click()
    await expect(heading(other, 'Home')).toBeVisible()
    await expect(heading(page, 'Sign in')).toBeVisible()
  } finally {
    await other.close()
    await stack.close()
  }
})

test('the command palette goes anywhere by keyboard, and the theme it sets is kept', async ({
  page,
  stack,
}) => {
  await signIn(page, stack.url)
  async function command(words: string) {
    await page.keyboard.press('Control+k')
    await page.getByRole('combobox', { name: 'Search' }).fill(words)
    await expect(page.getByRole('option', { selected: true })).toContainText(words)
    await page.keyboard.press('Enter')
  }
  await stack.addAgent('findable')
  await command('dark')
  await page.reload()
  await expect(heading(page, 'Home')).toBeVisible()
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')

  await command('thread with findable')
  await expect(field(page, 'Message')).toBeFocused()
  await command('Add a machine')
  await expect(page.getByRole('dialog', { name: 'Add a machine' })).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(page.getByRole('dialog')).toBeHidden()
})
