import { chmodSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough, Readable } from 'node:stream'
import { makeTree } from '@paddock/plugin-kit/conformance/sandbox-rig'
import { expect, it } from 'vitest'
import { saveFile } from './save-file'

const NEW = { overwrite: false, maxBytes: 5 }
const body = (...chunks: string[]) => Readable.from(chunks.map((chunk) => Buffer.from(chunk)))

it('makes parent folders, and replaces a file only when told to, keeping its permissions', async () => {
  const root = { folder: makeTree(), masks: [] }
  const file = join(root.folder, 'a/b/é f')
  expect(await saveFile(root, 'a/b/é f', body('12', '345'), NEW)).toEqual({ bytes: 5 })
  chmodSync(file, 0o755)
  for (const path of ['a/b/é f', 'a/b', 'a/b/é f/x', '']) {
    await expect(saveFile(root, path, body('x'), NEW)).rejects.toMatchObject({ code: 'conflict' })
  }
  expect(readFileSync(file, 'utf8')).toBe('12345')
  await saveFile(root, 'a/b/é f', body('new'), { ...NEW, overwrite: true })
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', 0o755])
  expect(readdirSync(root.folder, { recursive: true })).toHaveLength(3)
})

it('leaves nothing when the body is too large, breaks off, or cannot be named', async () => {
  const root = { folder: makeTree({ old: 'old' }), masks: [] }
  const endless = new PassThrough()
  endless.write('123456')
  await expect(saveFile(root, 'old', endless, { ...NEW, overwrite: true })).rejects.toMatchObject({
    code: 'too_large',
  })
  expect(endless.destroyed).toBe(false)
  const broken = new PassThrough()
  const saving = saveFile(root, 'a/b', broken, NEW)
  broken.destroy(new Error('cut off'))
  await expect(saving).rejects.toThrow('cut off')
  await expect(saveFile(root, `a/b/${'x'.repeat(300)}`, body('x'), NEW)).rejects.toMatchObject({
    code: 'invalid',
  })
  expect([readdirSync(root.folder), readFileSync(join(root.folder, 'old'), 'utf8')]).toEqual([['old'], 'old'])
})

it('keeps a file that appears during the upload', async () => {
  const root = { folder: makeTree(), masks: [] }
  const slow = new PassThrough()
  const saving = saveFile(root, 'a', slow, NEW)
  await expect.poll(() => readdirSync(root.folder), { timeout: 10_000 }).toHaveLength(1)
  writeFileSync(join(root.folder, 'a'), 'first')
  slow.end('late')
  await expect(saving).rejects.toMatchObject({ code: 'conflict' })
  expect(readFileSync(join(root.folder, 'a'), 'utf8')).toBe('first')
})

it('saves nothing where the agent may only read', async () => {
  const folder = makeTree({ 'vendor/a': '' })
  const mounts = [
    { source: folder, access: 'write' },
    { source: join(folder, 'vendor'), access: 'read' },
  ]
  await expect(saveFile({ folder, masks: [], mounts }, 'vendor/b', body('x'), NEW)).rejects.toMatchObject({
    code: 'forbidden',
  })
  expect(await saveFile({ folder, masks: [], mounts }, 'b', body('x'), NEW)).toEqual({ bytes: 1 })
})
