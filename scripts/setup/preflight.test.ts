import { expect, it } from 'vitest'
import { findProblems } from './preflight.mjs'

const FRESH = {
  node: '20.19.0',
  platform: 'linux',
  kernel: '5.15.167.4-microsoft-standard-WSL2',
  has: () => true,
  writable: true,
  freeBytes: 5e9,
  installed: false,
  built: false,
}
const saying = (...words: string[]) => words.map((word) => expect.stringContaining(word))

it('finds nothing wrong with a good machine', () => {
  expect(findProblems(FRESH)).toEqual({ blocking: [], limiting: [] })
})

it('names everything that is missing at once', () => {
  const bare = {
    node: '20.18.3',
    kernel: '4.4.0-19041-Microsoft',
    has: () => false,
    writable: false,
    freeBytes: 2e8,
  }
  expect(findProblems({ ...FRESH, ...bare })).toEqual({
    blocking: saying('20.19 or later', 'npm', 'cannot write', '0.2 GB free'),
    limiting: saying('git', 'WSL 1'),
  })
})

it('asks for no npm, room or write access once all is built', () => {
  const done = {
    installed: true,
    built: true,
    writable: false,
    freeBytes: 0,
    has: (name: string) => name === 'git',
  }
  expect(findProblems({ ...FRESH, ...done })).toEqual({ blocking: [], limiting: [] })
})

it('warns macOS of its untried sandbox, lets other systems run the server, and sends Windows to WSL 2', () => {
  expect(findProblems({ ...FRESH, platform: 'darwin' })).toEqual({
    blocking: [],
    limiting: saying('never run on a Mac'),
  })
  expect(findProblems({ ...FRESH, platform: 'freebsd' })).toEqual({
    blocking: [],
    limiting: saying('needs Linux'),
  })
  expect(findProblems({ ...FRESH, platform: 'win32' }).blocking).toEqual(saying('WSL 2'))
})
