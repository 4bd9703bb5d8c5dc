import { egressEntrySchema } from '@paddock/contracts/protocol/node-events'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { createEgressLog } from './egress-log'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const connection = (host: string) => ({
  host,
  port: 443,
  verdict: 'allowed' as const,
  bytesOut: 1,
  bytesIn: 10,
})

it('merges like connections within a second', () => {
  const entries = []
  const log = createEgressLog((entry) => entries.push(entry))
  expect(['a', 'a', 'b'].map((host) => log.record(connection(host)))).toEqual([true, false, true])
  vi.advanceTimersByTime(1000)
  expect(entries).toMatchObject([
    { host: 'a', connections: 2, bytesOut: 2, bytesIn: 20 },
    { host: 'b', connections: 1 },
  ])
})

it('bounds a flood of distinct hosts, and still counts every connection', () => {
  const entries = []
  const log = createEgressLog((entry) => entries.push(egressEntrySchema.parse(entry)))
  for (let second = 0; second < 10; second += 1) {
    for (let index = 0; index < 1000; index += 1) log.record(connection(`h${second}-${index}`))
    vi.advanceTimersByTime(1000)
  }
  expect(entries.length).toBeLessThanOrEqual(220)
  expect(entries.reduce((sum, entry) => sum + entry.connections, 0)).toBe(10_000)
})
