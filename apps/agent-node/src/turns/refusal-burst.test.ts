import { expect, it, onTestFinished, vi } from 'vitest'
import { countRefusals } from './refusal-burst'

const entry = (host: string, connections = 1, port = 443, verdict = 'refused' as const) => ({
  host,
  port,
  verdict,
  connections,
  bytesIn: 0,
  bytesOut: 0,
})

it('takes 50 hosts or ports within a minute for a burst, and forgets older ones', () => {
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const count = countRefusals()
  const scan = (first: number) =>
    Array.from({ length: 49 }, (_, n) => count(entry('a.example', 1, first + n))).join('')
  expect(scan(1)).toBe('')
  vi.advanceTimersByTime(60_000)
  expect(scan(100)).toBe('')
  expect(count(entry('b.example'))).toBe('it was refused 50 different hosts or ports within a minute')
})

it('lets installs fail against three hosts, but not hundreds of refusals beside those', () => {
  const count = countRefusals()
  for (const host of ['npm', 'pypi', 'crates'])
    expect(count(entry(`${host}.example`, 20_000))).toBeUndefined()
  expect(count(entry('a.example', 499))).toBeUndefined()
  expect(count({ ...entry('b.example', 1000), verdict: 'failed' })).toBeUndefined()
  expect(count(entry('b.example'))).toBe(
    'it was refused 60500 connections to 5 hosts or ports within a minute',
  )
})

it('counts the refusals that the log has no room to name', () => {
  const count = countRefusals()
  expect(count(entry('(other hosts)', 499, 0))).toBeUndefined()
  expect(count(entry('(other hosts)', 1, 0))).toContain('500 connections')
})
