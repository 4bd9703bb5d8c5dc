import { SSO_REFUSALS } from '@paddock/contracts/access'
import { TOTP } from 'otpauth'
import { apiClient } from '../support/api'
import { startOidc } from '../support/identity-providers'
import { freePort } from '../support/processes'
import { OWNER, startStack } from '../support/stack'
import {
  button,
  downloadText,
  field,
  fillSignIn,
  goTo,
  heading,
  link,
  pressAndConfirm,
  signIn,
} from './support/steps'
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

  await page.goto(new URL('/account?tab=security', url).href)
  await pressAndConfirm(page, page.getByRole('row', { name: 'CLI on build-box' }), 'Revoke')
  await expect(signedIn.account.me.query()).rejects.toMatchObject({ data: { code: 'unauthenticated' } })

  await button(page, 'Sign out').click()
  await expect(heading(page, 'Sign in')).toBeVisible()
  await page.goto(new URL('/nodes', url).href)
  await expect(heading(page, 'Sign in')).toBeVisible()
})

test('a changed password signs other browsers out, and with two-factor on, even a reset needs a code', async ({
  page,
  browser,
}) => {
  const stack = await startStack({ node: false })
  const other = await browser.newPage()
  try {
    await signIn(other, stack.url)
    await signIn(page, stack.url)
    await goTo(page, 'owner')
    await link(page, 'Security').click()
    await field(page, 'Current password').fill('not the password')
    await field(page, 'New password').fill('soon to be forgotten')
    await button(page, 'Change password').click()
    await expect(field(page, 'Current password')).toHaveAccessibleDescription(
      'That is not your current password.',
    )
    await field(page, 'Current password').fill(OWNER.password)
    await button(page, 'Change password').click()
    await expect(heading(other, 'Sign in')).toBeVisible()

    await button(page, 'Turn on').click()
    await field(page, 'Your password').fill('soon to be forgotten')
    await button(page, 'Continue').click()
    const app = new TOTP({ secret: await page.getByRole('dialog').locator('code').innerText() })
    await field(page, 'Code').fill(app.generate())
    await button(page.getByRole('dialog'), 'Turn on').click()
    const codes = (await downloadText(page, button(page, 'Download'))).trim().split('\n')
    await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText(codes)
    await field(page, 'I have saved them').check()
    await button(page, 'Done').click()

    await fillSignIn(other, 'soon to be forgotten')
    await field(other, 'Code').fill('not a code')
    await button(other, 'Sign in').click()
    await expect(other.getByText('That code is wrong')).toBeVisible()
    // The code of this half minute is spent, and the server allows for a clock that is one ahead.
    await field(other, 'Code').fill(app.generate({ timestamp: Date.now() + 30_000 }))
    await button(other, 'Sign in').click()
    await goTo(other, 'owner')
    await button(other, 'Sign out').click()

    await button(other, 'Forgot your password?').click()
    const command = await other.getByText('paddock admin reset-owner').innerText()
    const { stdout } = await stack.launch(command.split(' ').slice(1), stack.server.env).done
    await other.goto(stack.url + /\/reset#[\w-]+/.exec(stdout)![0])
    await field(other, 'New password').fill('remembered this time')
    await button(other, 'Set password and sign in').click()
    await field(other, 'Code').fill(codes[0]!)
    await button(other, 'Sign in').click()
    await expect(heading(other, 'Home')).toBeVisible()
    await expect(heading(page, 'Sign in')).toBeVisible()

    await other.goto(`${stack.url}/account?tab=security`)
    await expect(other.getByText(`On, with ${codes.length - 1} recovery codes left`)).toBeVisible()
    await button(other, 'Renew recovery codes').click()
    await field(other, 'Code').fill(codes[1]!)
    await button(other, 'Renew').click()
    const renewed = await other.getByRole('dialog').getByRole('listitem').first().innerText()
    await field(other, 'I have saved them').check()
    await button(other, 'Done').click()
    await button(other, 'Turn off').click()
    await field(other, 'Code').fill(renewed)
    await field(other, 'Code').press('Enter')
    await expect(button(other, 'Turn on')).toBeVisible()
  } finally {
    await other.close()
    await stack.close()
  }
})

test('single sign-on says why it refuses, returns to the wanted page, and takes an invitation', async ({
  page,
  context,
}) => {
  const port = await freePort()
  const origin = `http://127.0.0.1:${port}`
  const oidc = await startOidc(origin)
  const stack = await startStack({ port, node: false, env: { ...oidc.env, PADDOCK_PUBLIC_URL: origin } })
  async function signOn(sub: string, isVerified = true, verb = 'Continue with') {
    // The provider would remember the last person.
    await context.clearCookies({ name: /^_session/ })
    oidc.signInAs({ sub, name: sub, email: `${sub}@example.com`, email_verified: isVerified })
    await button(page, `${verb} Example SSO`).click()
  }
  try {
    await page.goto(`${stack.url}/sign-in?error=Call+this+number`)
    await expect(page.getByRole('main').getByRole('alert')).toContainText('the server’s log has the cause')
    await expect(page.getByRole('main')).not.toContainText('Call this number')

    await page.goto(`${stack.url}/team?tab=roles`)
    await signOn('owner', false)
    await expect(page.getByText(SSO_REFUSALS.unverified)).toBeVisible()
    await signOn('owner')
    await expect(page.getByRole('table', { name: 'Permissions' })).toBeVisible()

    const { url } = await stack.api.members.invite.mutate({ email: 'newcomer@example.com' })
    await page.goto(url)
    await button(page, 'Sign out and continue').click()
    await signOn('newcomer')
    await expect(heading(page, 'Home')).toBeVisible()
    await page.goto(`${stack.url}/account?tab=security`)
    await expect(page.getByText(oidc.url, { exact: true })).toBeVisible()
    await expect(field(page, 'Current password')).toBeHidden()

    await button(page, 'Sign out').click()
    const regular = await stack.addMember('regular')
    await signIn(page, stack.url, regular)
    await page.goto(`${stack.url}/account?tab=security`)
    await signOn('regular', true, 'Link')
    await expect(page.getByText(oidc.url, { exact: true })).toBeVisible()
    await expect(field(page, 'Current password')).toBeVisible()

    await stack.server.stop()
    stack.server.env.PADDOCK_PASSWORDS = 'off'
    await stack.server.start()
    await button(page, 'Sign out').click()
    await expect(button(page, 'Continue with Example SSO')).toBeVisible()
    await expect(field(page, 'Password')).toBeHidden()
  } finally {
    await stack.close()
    oidc.stop()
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
