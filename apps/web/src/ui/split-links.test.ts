import { expect, test } from 'vitest'
import { splitLinks } from './split-links'

const LINK = 'https://login.example.com/authorize?scope=a%20b+c&redirect_uri=http://localhost:1/&state=x_-'

test.each([
  ['Open ', '\r\nCode: '],
  ['(see ', ').'],
  ['<', '>'],
  ['"', '",'],
  ['', '\u202Emoc.elpmaxe'],
])('finds a whole link between %j and %j', (before, after) => {
  expect(splitLinks(before + LINK + after)).toEqual([before, LINK, after])
})

test.each(['http://example.com/a', 'javascript:alert(1)', 'file:///etc/hosts', 'https:// x'])(
  '%s stays text',
  (text) => expect(splitLinks(text)).toEqual([text]),
)
