import { expect, test } from 'vitest'
import { axisTop, stackDays } from './stack-days'

function report(series: { day: string; key: string; costUsd: number; tokens: number }[]) {
  const groups = [...new Set(series.map(({ key }) => key))].map((key) => ({ key, name: key.toUpperCase() }))
  return { from: '2026-02-27', to: '2026-03-02', groups, series }
}

test('days with no call are filled in, across the end of a month', () => {
  const { days } = stackDays(report([{ day: '2026-03-01', key: 'a', costUsd: 2, tokens: 9 }]), 'costUsd')
  expect(days).toEqual([
    { day: '2026-02-27', values: [0], total: 0 },
    { day: '2026-02-28', values: [0], total: 0 },
    { day: '2026-03-01', values: [2], total: 2 },
    { day: '2026-03-02', values: [0], total: 0 },
  ])
})

test('the five largest by the chosen measure are named, and the rest add up to one layer', () => {
  const series = 'abcdefg'
    .split('')
    .map((key, index) => ({ day: '2026-02-27', key, costUsd: index, tokens: 7 - index }))
  const byTokens = stackDays(report(series), 'tokens')
  expect(byTokens.layers.map(({ name }) => name)).toEqual(['A', 'B', 'C', 'D', 'E', 'Other'])
  expect(byTokens.days[0]).toMatchObject({ values: [7, 6, 5, 4, 3, 3], total: 28 })
  expect(stackDays(report(series), 'costUsd').layers.map(({ total }) => total)).toEqual([6, 5, 4, 3, 2, 1])
})

test.each([
  [0, 1],
  [0.35, 0.4],
  [100, 100],
  [8100, 10_000],
])('an axis for %s ends at %s', (largest, top) => {
  expect(axisTop(largest)).toBeCloseTo(top)
})
