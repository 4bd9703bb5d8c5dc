import { readFileSync } from 'node:fs'
import { descendantsOf } from '../support/processes'

export interface Result {
  measure: string
  value: number
  unit: string
  /** The most that it may be. */
  target: number
  /** Makes it the least. */
  atLeast?: boolean
  detail: string
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!
}

/** Takes turns between the two, so that whatever else the machine does weighs on both alike. */
export async function compare(
  rounds: number,
  baseline: () => Promise<number>,
  subject: () => Promise<number>,
) {
  const times = { baseline: [] as number[], subject: [] as number[] }
  for (let round = 0; round < rounds; round += 1) {
    times.baseline.push(await baseline())
    times.subject.push(await subject())
  }
  return { baseline: median(times.baseline), subject: median(times.subject) }
}

/** The proportional set size of a process and all that it started, in MB. */
export function treePss(pid: number) {
  const pss = (id: number) =>
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, 'utf8'))?.[1] ?? 0)
  return [pid, ...descendantsOf(pid)].reduce((sum, id) => sum + pss(id), 0) / 1024
}

/** How many milliseconds it took. */
export async function timed(work: () => Promise<unknown>) {
  const started = performance.now()
  await work()
  return performance.now() - started
}
