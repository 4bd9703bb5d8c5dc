import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { makeTree } from '@paddock/plugin-kit/conformance/sandbox-rig'
import { expect, it } from 'vitest'
import { listFolder } from './list-folder'
import { openFile } from './open-file'
import { saveFile } from './save-file'

const ALL = { offset: 0, limit: 100 }
const save = (root, path) => saveFile(root, path, Readable.from(['new']), { overwrite: true, maxBytes: 10 })
const read = async (root, path) => text((await openFile(root, path)).stream)

function hostileFolder() {
  const base = makeTree({
    'in/src/a10': 'ten',
    'in/src/a9': '',
    'in/state/key': 'secret',
    'out/key': 'secret',
  })
  const folder = join(base, 'in')
  const links = {
    absolute: join(base, 'out'),
    relative: '../out',
    masked: 'state',
    inner: 'src',
    loop: 'loop',
  }
  for (const [name, to] of Object.entries(links)) symlinkSync(to, join(folder, name))
  execFileSync('mkfifo', [join(folder, 'fifo')])
  return { base, root: { folder, masks: [join(folder, 'state'), base] } }
}

it('lists folders first, in pages, without the mask', async () => {
  const { root } = hostileFolder()
  const { entries, total } = await listFolder(root, '', { offset: 0, limit: 3 })
  expect(entries.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    'src folder',
    'absolute link',
    'fifo other',
  ])
  expect(total).toBe(7)
  expect((await listFolder(root, '/inner/', { offset: 1, limit: 5 })).entries).toMatchObject([
    { name: 'a10', bytes: 3 },
  ])
})

it('reads files, also through a link that stays inside', async () => {
  const { root } = hostileFolder()
  expect([await read(root, 'inner/a10'), await read(root, 'src/a9')]).toEqual(['ten', ''])
})

it.each(['absolute', 'relative', '../out', 'src/../../out', 'state', 'masked'])(
  'keeps out of %s',
  async (path) => {
    const { root, base } = hostileFolder()
    const forbidden = { code: 'forbidden' }
    await expect(listFolder(root, path, ALL)).rejects.toMatchObject(forbidden)
    for (const name of ['key', 'absent']) {
      await expect(openFile(root, `${path}/${name}`)).rejects.toMatchObject(forbidden)
      await expect(save(root, `${path}/${name}`)).rejects.toMatchObject(forbidden)
    }
    expect([readdirSync(join(base, 'out')), readdirSync(join(base, 'in/state'))]).toEqual([['key'], ['key']])
  },
)

it.each([
  ['fifo', 'conflict'],
  ['src', 'conflict'],
  ['loop', 'conflict'],
  ['absent', 'not_found'],
  ['fifo/x', 'not_found'],
  ['a\0b', 'invalid'],
  ['x'.repeat(300), 'invalid'],
])('answers a read of %j with %s, and keeps nothing open', async (path, code) => {
  const { root } = hostileFolder()
  const before = readdirSync('/proc/self/fd').length
  await expect(openFile(root, path)).rejects.toMatchObject({ code })
  expect(readdirSync('/proc/self/fd').length).toBeLessThanOrEqual(before)
})

it('never crosses while a folder and a link keep changing places', async () => {
  const base = makeTree({ 'in/real/key': 'mine', 'out/key': 'secret' })
  const root = { folder: join(base, 'in'), masks: [] }
  symlinkSync('../out', join(root.folder, 'link'))
  const swap = `for (;;) for (const name of ['real', 'link']) { fs.renameSync(name, 'x'); fs.renameSync('x', name) }`
  const swapper = spawn(process.execPath, ['-e', swap], { cwd: root.folder })
  const seen = { mine: 0, forbidden: 0 }
  try {
    while ((seen.mine < 20 || seen.forbidden < 20) && swapper.exitCode === null) {
      const outcome = await read(root, 'x/key').catch((error) => error.code)
      expect(['mine', 'forbidden', 'not_found', 'conflict']).toContain(outcome)
      seen[outcome] += 1
    }
    expect(swapper.exitCode).toBeNull()
  } finally {
    if (swapper.kill('SIGKILL')) await once(swapper, 'exit')
  }
})
