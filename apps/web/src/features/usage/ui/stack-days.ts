import type { Outputs } from '@/client/views'
import type { Measure } from './usage-query'

const DAY_MS = 86_400_000
const NAMED_LAYERS = 5

type Report = Pick<Outputs['usage']['report'], 'from' | 'to' | 'series'> & {
  groups: { key: string; name: string }[]
}

export interface Stacks {
  /** The largest groups first, and then one for all the rest. */
  layers: { name: string; total: number }[]
  /** Every day of the period, with a value for each layer. */
  days: { day: string; values: number[]; total: number }[]
}

export function stackDays({ from, to, groups, series }: Report, measure: Measure): Stacks {
  const totals = new Map<string, number>()
  for (const point of series) totals.set(point.key, (totals.get(point.key) ?? 0) + point[measure])
  const ranked = groups
    .map(({ key, name }) => ({ key, name, total: totals.get(key) ?? 0 }))
    .filter(({ total }) => total > 0)
    .toSorted((a, b) => b.total - a.total)

  const named = ranked.slice(0, NAMED_LAYERS)
  const rest = ranked.slice(NAMED_LAYERS)
  const layers = named.map(({ name, total }) => ({ name, total }))
  if (rest.length > 0) layers.push({ name: 'Other', total: rest.reduce((sum, { total }) => sum + total, 0) })

  const first = Date.parse(from)
  const days = Array.from({ length: (Date.parse(to) - first) / DAY_MS + 1 }, (_, index) => ({
    day: new Date(first + index * DAY_MS).toISOString().slice(0, 10),
    values: layers.map(() => 0),
    total: 0,
  }))
  for (const point of series) {
    const day = days[(Date.parse(point.day) - first) / DAY_MS]
    if (!day || point[measure] === 0) continue
    const rank = named.findIndex(({ key }) => key === point.key)
    const layer = rank === -1 ? NAMED_LAYERS : rank
    day.values[layer] = (day.values[layer] ?? 0) + point[measure]
    day.total += point[measure]
  }
  return { layers, days }
}

/** The top of an axis: a round number, at or above `largest`, whose half is round too. */
export function axisTop(largest: number): number {
  if (largest <= 0) return 1
  const power = 10 ** Math.floor(Math.log10(largest))
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= largest) ?? 10)
}
