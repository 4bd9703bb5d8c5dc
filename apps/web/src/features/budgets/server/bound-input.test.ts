import { measureInput } from '@paddock/plugin-kit/wire/measure-input'
import { expect, it } from 'vitest'
import { boundInput } from './bound-input'

const piecesOf = (body: Record<string, unknown>) => measureInput(body, 8000).pieces
const counted = (body: Record<string, unknown>, tokens: number) => ({
  hashes: piecesOf(body).map(({ hash }) => hash),
  tokens,
})
const said = (content: unknown) => ({ role: 'user', content })
const long = said('é'.repeat(50_000))

it('takes a token for each byte, but for what an earlier call had counted', () => {
  expect(boundInput(piecesOf({ messages: [long] }), [])).toBeGreaterThan(100_000)
  const earlier = [counted({ messages: [said('other')] }, 5), counted({ messages: [long] }, 25_000)]
  expect(boundInput(piecesOf({ messages: [long, said('more')] }), earlier)).toBeLessThan(28_000)
  expect(boundInput(piecesOf({ messages: [long, long] }), earlier)).toBeGreaterThan(125_000)
})

it('allows an image its most, however few its bytes', () => {
  const images = [
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AA' } },
    { type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(1e6)}` } },
    { inlineData: { mimeType: 'image/png', data: 'AA' } },
  ]
  expect(boundInput(piecesOf({ messages: [said(images)] }), [])).toBeCloseTo(26_000, -3)
})

it('cannot tell for a document or a stored file until it has been counted, nor ever for stored history', () => {
  const pdf = {
    messages: [said([{ type: 'document', source: { media_type: 'application/pdf', data: 'AA' } }])],
  }
  expect(boundInput(piecesOf(pdf), [])).toBeNull()
  expect(boundInput(piecesOf(pdf), [counted(pdf, 9000)])).toBe(11_000)
  expect(boundInput(piecesOf({ input: [said([{ type: 'input_file', file_id: 'f' }])] }), [])).toBeNull()
  expect(boundInput(piecesOf({ conversation: 'c' }), [counted({ conversation: 'c' }, 10)])).toBeNull()
  expect(
    boundInput(piecesOf({ messages: [said([{ type: 'tool_use', input: { file_id: 'f' } }])] }), []),
  ).not.toBeNull()
})

it('learns nothing from a count that may have left part of the request out', () => {
  const trimmed = (more: object) => measureInput({ messages: [long], ...more }, 8000).trimmed
  expect(trimmed({ context_management: { edits: [{ type: 'clear_thinking_20251015', keep: 'all' }] } })).toBe(
    false,
  )
  expect(trimmed({ context_management: { edits: [{ type: 'clear_tool_uses_20250919' }] } })).toBe(true)
  expect([trimmed({ truncation: 'auto' }), trimmed({ transforms: ['middle-out'] })]).toEqual([true, true])
  const deferred = { tools: [{ description: 'x'.repeat(50_000), defer_loading: true }] }
  expect(boundInput(piecesOf(deferred), [counted(deferred, 10)])).toBeGreaterThan(50_000)
})
