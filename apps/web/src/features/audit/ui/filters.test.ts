import { afterEach, expect, test, vi } from 'vitest'
import { addressOf, filtersIn, queryOf } from './filters'

const read = (search: string) => filtersIn(new URLSearchParams(search))
afterEach(() => vi.unstubAllEnvs())

test('a day runs from midnight to midnight where the reader is', () => {
  vi.stubEnv('TZ', 'Asia/Tokyo')
  expect(queryOf(read('from=2026-01-31&to=2026-01-31'))).toEqual({
    from: '2026-01-30T15:00:00.000Z',
    to: '2026-01-31T14:59:59.999Z',
  })
})

test('what is no day is left for the server', () => {
  expect(queryOf(read('from=yesterday&to=2026-01-31T09:00:00Z'))).toEqual({
    from: 'yesterday',
    to: '2026-01-31T09:00:00Z',
  })
})

test('an address holds only the filters that are set', () => {
  expect(addressOf(read('action=&target=+a%26b+&other=1'))).toBe('/audit?target=a%26b')
  expect(addressOf(read(''))).toBe('/audit')
})
