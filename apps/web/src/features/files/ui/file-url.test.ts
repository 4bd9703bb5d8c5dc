import { expect, test } from 'vitest'
import { fileUrl, linkedFileUrl } from './file-url'

test.each([
  ['report.md', 'report.md'],
  ['./out/my%20report.md#top', 'out/my report.md'],
  ['/srv/app/src/sum.js:12:3', 'src/sum.js'],
  ['c++/a&b 100%.txt', 'c++/a&b 100%.txt'],
])('%s downloads %s', (href, path) => {
  expect(linkedFileUrl('coder', '/srv/app', href)).toBe(fileUrl('coder', path))
})

test.each(['#top', '//example.com/x', '/api/auth/signout', '../other/x', '/srv/application/x'])(
  '%s is no file',
  (href) => {
    expect(linkedFileUrl('coder', '/srv/app', href)).toBeNull()
  },
)
