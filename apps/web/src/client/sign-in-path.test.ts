import { expect, test } from 'vitest'
import { afterSignIn } from './sign-in-path'

const ORIGIN = 'https://paddock.example.com'
const after = (next: string) => afterSignIn(`${ORIGIN}/sign-in?${new URLSearchParams({ next })}`)

test('returns to the page that asked for a sign-in', () => {
  expect(after('/device?code=BCDF-GHJK')).toBe(`${ORIGIN}/device?code=BCDF-GHJK`)
})

test.each([
  '',
  'https://example.org',
  '//example.org',
  '/\\example.org',
  '/.//example.org',
  '@example.org',
  '.example.org',
  'javascript:1',
])('stays on this origin for %j', (next) => expect(new URL(after(next)).origin).toBe(ORIGIN))
