import { approval, button, conversation, goTo, pressAndConfirm, replies, say, signIn } from './support/steps'
import { expect, needs, test } from './support/test'

needs()

test('a second machine joins by the token shown, lends a folder, and is revoked', async ({ page, stack }) => {
  await signIn(page, stack.url)
  await goTo(page, 'Nodes')
  await button(page, 'Add a machine').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('Only the server’s own machine can reach this address')
  const [, token] = /PADDOCK_JOIN_TOKEN=(\S+)/.exec(await dialog.getByText('curl').innerText())!

  const env = { PADDOCK_HOME: stack.folder('second'), PADDOCK_JOIN_TOKEN: token }
  expect(await stack.launch(['node', 'join', stack.url, '--name', 'second'], env).done).toMatchObject({
    code: 0,
  })
  await expect(dialog).toContainText('second has joined')
  const daemon = stack.launch(['node', 'run'], env)
  await expect(dialog).toContainText('second is connected')
  await button(dialog, 'Done').click()

  const card = page.getByRole('region', { name: 'Node second' })
  for (const fact of ['Online', 'Works', 'running']) await expect(card).toContainText(fact)
  const folder = stack.folder('lent by second')
  await stack.launch(['node', 'lend', folder, '--read-only'], env).done
  await expect(card).toContainText(`${folder} (read-only)`)

  await stack.addAgent('remote', { node: 'second' })
  await pressAndConfirm(page, card, 'Revoke')
  await expect(card).toBeHidden()
  await daemon.waitForOutput(/revoked/)

  await goTo(page, 'Home')
  await expect(page.getByText('Agent remote has failed. Its node was revoked.')).toBeVisible()
})

test('a message to an offline node waits, visibly, and runs when the node is back', async ({
  page,
  stack,
}) => {
  await signIn(page, stack.url)
  await stack.addAgent('patient')
  await page.goto(`${stack.url}/new/thread?agent=patient`)
  await stack.node.stop()
  try {
    await say(page, '$ echo back')
    await expect(conversation(page)).toContainText('Waiting: its node is offline')
    await say(page, 'Never mind this one.')
    await expect(conversation(page)).toContainText('Queued behind the message before it')
    await button(page, 'Cancel').last().click()
    await expect(conversation(page)).toContainText('Cancelled before it started.')
  } finally {
    await stack.node.start()
  }
  await button(approval(page), 'Allow').click()
  await expect(replies(page)).toHaveText([/Result: back/])
})

test('a node without a sandbox says so, with the cure', async ({ page, stack }) => {
  await signIn(page, stack.url)
  await goTo(page, 'Nodes')
  await stack.addNode('bare', { env: { PATH: stack.folder('no programs') } })
  const card = page.getByRole('region', { name: 'Node bare' })
  await expect(card).toContainText('bubblewrap is not installed')
  await expect(card).toContainText('Install the bubblewrap package')
  await pressAndConfirm(page, card, 'Revoke')
})
