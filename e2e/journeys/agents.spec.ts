import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { MODEL_NAME } from '../support/model'
import {
  button,
  chooseFile,
  downloadText,
  field,
  heading,
  link,
  pressAndConfirm,
  signIn,
} from './support/steps'
import { expect, needs, test } from './support/test'

needs()

test('a spec is edited by form and as TOML, with each error where it belongs', async ({ page, stack }) => {
  await signIn(page, stack.url)
  await stack.api.secrets.set.mutate({ name: 'kept', value: 'a-token', hosts: ['git.example.com'] })
  const written = {
    env: { NOTE: 'two\nlines', AUTH: 'Bearer ${ secret:Kept }' },
    git: { token: '${SECRET:kept}' },
    budget: { day: 2.5 },
    run: { toolchains: [] },
    tools: { approve: 'ASK' },
  }
  await stack.addAgent('draft', written)
  await page.goto(`${stack.url}/agents/draft?tab=settings`)

  await field(page, 'Allowed hosts').fill('example.com\nhttps://example.org/')
  await button(page, 'Save').click()
  await expect(field(page, 'Allowed hosts')).toHaveAccessibleDescription(/Entry 2: Write a host/)
  await field(page, 'Allowed hosts').fill('')

  await page.getByText('More settings').click()
  await field(page, 'Sleep after').fill('soon')
  await page.getByText('More settings').click()
  await button(page, 'Save').click()
  await expect(page.getByText('Write a duration')).toBeVisible()
  await field(page, 'Sleep after').fill('')

  await field(page, 'Name').fill('Révision')
  await button(page, 'Save').click()
  await expect(heading(page, 'révision')).toBeVisible()
  const { spec } = await stack.api.agents.spec.query({ name: 'révision' })
  expect(spec).toEqual({
    name: 'Révision',
    node: 'first',
    model: { provider: 'model', name: MODEL_NAME },
    ...written,
  })

  await field(page, 'Instructions').fill('Be brief.')
  await page.getByRole('radio', { name: 'TOML' }).check()
  const editor = field(page, 'Spec as TOML')
  const toml = await editor.inputValue()
  expect(toml).toContain('instructions = "Be brief."')
  await editor.fill(`# A comment\nfoldr = "/nowhere"\n${toml}`)
  await button(page, 'Save').click()
  await expect(page.getByText(/Line 2.*The nearest known key is "folder"/)).toBeVisible()

  await editor.fill(`# A comment\nfolder = "${stack.folder('unlent')}"\n${toml}`)
  await button(page, 'Save').click()
  await expect(page.getByText('Failed', { exact: true })).toBeVisible()
  await expect(page.getByText(`paddock node lend ${stack.folder('unlent')}`)).toBeVisible()
  await expect(editor).toHaveValue(/^# A comment/)

  await pressAndConfirm(page, page, 'Stop')
  await expect(page.getByText('Stopped', { exact: true })).toHaveCount(2)
  await pressAndConfirm(page, page, 'Remove')
  await expect(heading(page, 'Agents')).toBeVisible()
  await expect(link(page, 'révision')).toBeHidden()
})

test('files are browsed a page at a time, uploaded, replaced only when meant, and downloaded', async ({
  page,
  stack,
}) => {
  await signIn(page, stack.url)
  const { folder } = await stack.addAgent('filer')
  const inner = join(folder!, 'my notes')
  mkdirSync(inner)
  for (let n = 100; n < 305; n++) writeFileSync(join(inner, `${n}.txt`), `note ${n}`)

  await page.goto(`${stack.url}/agents/filer?tab=files`)
  await link(page, 'my notes').click()
  await expect(page.getByText('1 to 200 of 205')).toBeVisible()

  // This name is on the next page, so only the node can tell that it is taken.
  await chooseFile(page, button(page, 'Upload'), '304.txt', 'unwanted')
  await button(page.getByRole('dialog', { name: 'Replace my notes/304.txt?' }), 'Cancel').click()
  await link(page, 'Next').click()
  expect(await downloadText(page, link(page, '304.txt'))).toBe('note 304')

  await chooseFile(page, button(page, 'Upload'), '304.txt', 'replaced')
  await button(page, 'Replace').click()
  await expect.poll(() => readFileSync(join(inner, '304.txt'), 'utf8')).toBe('replaced')

  await chooseFile(page, button(page, 'Upload'), 'é & 100%.txt', 'new')
  expect(await downloadText(page, link(page, 'é & 100%.txt'))).toBe('new')
})
