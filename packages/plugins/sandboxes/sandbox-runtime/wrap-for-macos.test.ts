import type { AccessRule } from '@paddock/plugin-kit/in-place/plan-paths'
import { beforeAll, expect, it } from 'vitest'
import { allows, readProfile } from './test-support/read-profile'
import { wrapForMacos } from './wrap-for-macos'

const HOME = '/Users/owner'
const OWN = `${HOME}/.paddock/node/agents/a/home`
const ODD = '/Volumes/a [b]* "c" é'
const RULES: AccessRule[] = [
  { path: `${HOME}/code/vendor/open`, access: 'write' },
  { path: `${HOME}/code/vendor`, access: 'read' },
  { path: OWN, access: 'write' },
  { path: `${HOME}/.paddock/node/support`, access: 'read' },
  { path: HOME, access: 'write' },
  { path: ODD, access: 'read' },
  { path: '/private/tmp/all/one/tmp', access: 'write' },
  { path: '/private/tmp/all', access: 'none' },
  { path: `${HOME}/.paddock`, access: 'none' },
]

const wrap = (rules: AccessRule[]) =>
  wrapForMacos('the script', {
    folder: '/private/tmp/all/one',
    rules,
    ports: [61801, 61802],
    workdir: HOME,
    command: ['true'],
    env: { TOKEN: 'secret-value' },
  })

let words: string[]
let profile: ReturnType<typeof readProfile>
beforeAll(async () => {
  words = await wrap(RULES)
  profile = readProfile(words[2]!)
})

it('runs the script under sandbox-exec, denying by default, with no variable in the arguments', () => {
  expect(words.with(2, '')).toEqual(['/usr/bin/sandbox-exec', '-p', '', '/bin/sh', '-c', 'the script'])
  expect(profile[1]!.slice(0, 2)).toEqual(['deny', 'default'])
  expect(words[2]).not.toContain('secret-value')
})

it.each([
  ['/usr/bin/git', 'r'],
  ['/opt/homebrew/Cellar/git/bin/git', 'r'],
  [`${ODD}/file`, 'r'],
  [`${HOME}/code/file`, 'rw'],
  [`${HOME}/code/.git/config`, 'rw'],
  [`${HOME}/code/vendor/file`, 'r'],
  [`${HOME}/code/vendor/open/file`, 'rw'],
  [`${HOME}/.paddock/node/identity.json`, ''],
  [`${HOME}/.paddock/node/support/file`, 'r'],
  [`${OWN}/file`, 'rw'],
  ['/private/tmp/all/one/tmp/file', 'rw'],
  ['/private/tmp/all/two/tmp/file', ''],
  ['/private/tmp/file', ''],
  ['/Users/other/file', ''],
  ['/System/Volumes/Data/Users/other/file', ''],
  ['/Library/Keychains/System.keychain', ''],
  ['/private/etc/ssh/ssh_config', ''],
  ['/usr/local/var/postgres/file', ''],
  ['/opt/homebrew/var/postgres/file', ''],
  ['/dev/ttys001', ''],
])('gives %s the access "%s"', (path, access) => {
  const may = (operation: string) => allows(profile, operation, path)
  expect(may('file-read-data')).toBe(access.includes('r'))
  expect(['file-write-data', 'file-write-create', 'file-write-unlink'].map(may)).toEqual(
    Array(3).fill(access.includes('w')),
  )
})

it.each([HOME, OWN, `${HOME}/.paddock`, `${HOME}/code`, `${HOME}/code/vendor`, `${HOME}/code/vendor/open`])(
  'does not let %s be renamed or replaced',
  (path) => expect(allows(profile, 'file-write-unlink', path)).toBe(false),
)

it("opens the doors' ports and the sockets in its own folder, and no other address", () => {
  expect(profile.filter(([, operation]) => String(operation).startsWith('network'))).toEqual([
    ['allow', 'network-outbound', ['remote', 'ip', 'localhost:61801']],
    ['allow', 'network-outbound', ['remote', 'ip', 'localhost:61802']],
    ['allow', 'network-bind', ['local', 'unix-socket', ['subpath', '/private/tmp/all/one/tmp']]],
    ['allow', 'network-outbound', ['remote', 'unix-socket', ['subpath', '/private/tmp/all/one/tmp']]],
  ])
})

it('keeps signals inside, which the witness relies on, and reaches no keychain and no other app', () => {
  const naming = (word: string) => profile.filter((rule) => JSON.stringify(rule).includes(`"${word}"`))
  expect(naming('signal')).toEqual([['allow', 'signal', ['target', 'same-sandbox']]])
  expect(naming('com.apple.SecurityServer').at(-1)![0]).toBe('deny')
  expect([...naming('appleevent-send'), ...naming('lsopen'), ...naming('job-creation')]).toEqual([])
})

it('refuses a mask whose name a profile cannot spell', async () => {
  await expect(wrap([...RULES, { path: `${HOME}/a\u0001`, access: 'none' }])).rejects.toThrow(
    'control character',
  )
})
