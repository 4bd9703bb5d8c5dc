import { expect, test } from 'vitest'
import { fileUrl, linkedFileUrl } from './file-url'

const ROOT = { agent: 'coder', thread: 'a-thread' }

test.each([
  ['report.md', 'report.md'],
  ['./out/my%20report.md#top', 'out/my report.md'],
  ['/srv/app/src/sum.js:12:3', 'src/sum.js'],
  ['c++/a&b 100%.txt', 'c++/a&b 100%.txt'],
])('%s downloads %s', (href, path) => {
  expect(linkedFileUrl(ROOT, '/srv/app', href)).toBe(fileUrl(ROOT, path))
})

test.each(['#top', '//example.com/x', '/api/auth/signout', '../other/x', '/srv/application/x'])(
  '%s is no file',
  (href) => {
    expect(linkedFileUrl(ROOT, '/srv/app', href)).toBeNull()
  },
)
