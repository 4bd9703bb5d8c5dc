import { expect, it } from 'vitest'
import { openAiRoot, versionedRoot } from './api-root'

const at = (path: string) => ({ name: 'work', baseUrl: `https://example.com${path}`, key: undefined })

it.each([
  ['/api', '/api/v1'],
  ['/api/paas/v4/', '/api/paas/v4'],
  ['/v1beta/openai/', '/v1beta/openai'],
  ['/chat/completions', ''],
  ['//v1//models?key=x#top', '/v1'],
])('finds the OpenAI root of %s', (path, root) => {
  expect(openAiRoot(at(path))).toBe(`https://example.com${root}`)
})

it.each([
  ['/v1', '/v1beta'],
  ['/v1/account/gateway/google', '/v1/account/gateway/google/v1beta'],
  ['/v1beta/models/m:generateContent?key=x', '/v1beta'],
])('finds the versioned root of %s', (path, root) => {
  expect(versionedRoot(at(path), 'v1beta')).toBe(`https://example.com${root}`)
})

it.each(['', 'example.com', 'ftp://example.com', 'https://a:b@example.com'])('refuses %j', (baseUrl) => {
  expect(() => openAiRoot({ ...at(''), baseUrl })).toThrow('must start with http')
})
