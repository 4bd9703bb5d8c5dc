import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { release } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { makeTree } from '@paddock/plugin-kit/conformance/sandbox-rig'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { listFolder } from './list-folder'
import { openFile } from './open-file'

vi.mock('node:os', { spy: true })

// Linux ignores O_NOFOLLOW_ANY, so this covers all but a link that is swapped in at the last moment.
describe('as on macOS', () => {
  beforeEach(() => {
    vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin')
    vi.mocked(release).mockReturnValue('24.1.0')
  })
  afterEach(() => void vi.restoreAllMocks())

  function makeRoot() {
    const tree = makeTree({
      'own/a/file': 'text',
      'own/empty': '',
      'own/state/key': 'secret',
      outside: 'secret',
    })
    const folder = join(tree, 'own')
    for (const [name, to] of Object.entries({
      near: 'a/file',
      far: '../outside',
      sly: 'state/key',
      loop: 'loop',
    }))
      symlinkSync(to, join(folder, name))
    execFileSync('mkfifo', [join(folder, 'pipe')])
    return { folder, masks: [join(folder, 'state')] }
  }

  it.each([
    ['a/file', 'text'],
    ['near', 'text'],
    ['empty', ''],
  ])('reads %s', async (path, content) => {
    const { bytes, stream } = await openFile(makeRoot(), path)
    expect([bytes, await text(stream)]).toEqual([content.length, content])
  })

  it.each([
    ['far', 'leads out'],
    ['../outside', 'leads out'],
    ['sly', 'hidden'],
    ['state/key', 'hidden'],
    ['loop', 'loop of links'],
    ['pipe', 'a pipe'],
    ['a', 'a folder'],
    ['absent', 'There is no'],
  ])('refuses %s', async (path, why) => {
    await expect(openFile(makeRoot(), path)).rejects.toThrow(why)
  })

  it('refuses to read on a kernel that would follow links, and to list on any', async () => {
    await expect(listFolder(makeRoot(), '', { offset: 0, limit: 1 })).rejects.toThrow('Only a Linux node')
    vi.mocked(release).mockReturnValue('19.6.0')
    await expect(openFile(makeRoot(), 'a/file')).rejects.toThrow('macOS 11')
  })
})
