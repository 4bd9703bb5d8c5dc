import fc from 'fast-check'
import { expect, it } from 'vitest'
import { type Demand, decide } from './decide'
import type { Standing } from './standing'

const standing = (cap: number, spent = 0, held = 0): Standing => ({
  payer: { kind: 'team', id: 't', name: 't', caps: {} },
  period: 'day',
  cap,
  spent,
  held,
})
const demand = (more: Partial<Demand> = {}): Demand => ({
  fixed: 0.1,
  perOutputToken: 15e-6,
  asked: 128_000,
  specLimit: undefined,
  contextWindow: null,
  ...more,
})

it('clamps to what is left, goes with an ample share, waits for less, and refuses only for what is spent', () => {
  expect(decide([standing(50)], demand())).toMatchObject({ kind: 'go', limit: 128_000, clampedBy: null })
  expect(decide([standing(5)], demand())).toMatchObject({ limit: 40_833 })
  expect(decide([standing(5)], demand({ specLimit: 100_000 }))).toMatchObject({ limit: 100_000 })
  expect(decide([standing(5, 4.75)], demand())).toMatchObject({
    kind: 'go',
    limit: expect.closeTo(10_000, -1),
    clampedBy: { cap: 5 },
  })
  expect(decide([standing(5, 0, 4)], demand({ specLimit: 100_000 }))).toMatchObject({
    kind: 'go',
    limit: expect.closeTo(60_000, -1),
  })
  expect(decide([standing(5, 0, 4.8)], demand()).kind).toBe('wait')
  expect(decide([standing(100, 0, 100), standing(5, 4.9)], demand())).toMatchObject({
    kind: 'refuse',
    at: { cap: 5 },
  })
})

it('leaves a call that names no limit alone only while a whole window is affordable', () => {
  const open = demand({ asked: undefined, contextWindow: 400_000 })
  expect(decide([standing(100)], open)).toMatchObject({ limit: undefined, outputTokens: 400_000 })
  expect(decide([standing(5)], open)).toMatchObject({ limit: 16_384, clampedBy: null })
})

it('never lets any order of calls and settlements pass a cap, or wait for nobody', () => {
  const dollars = fc.double({ min: 0, max: 3, noNaN: true })
  const step = fc.record({
    fixed: dollars,
    rate: fc.integer({ min: 0, max: 100 }),
    asks: fc.option(fc.integer({ min: 1, max: 200_000 })),
    settles: fc.option(fc.double({ min: 0, max: 1, noNaN: true })),
  })
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 0, max: 20 }), { minLength: 1, maxLength: 3 }),
      fc.array(step, { maxLength: 60 }),
      (caps, steps) => {
        const open: number[] = []
        let spent = 0
        const held = () => open.reduce((sum, usd) => sum + usd, 0)
        for (const { fixed, rate, asks, settles } of steps) {
          const decision = decide(
            caps.map((cap) => standing(cap, spent, held())),
            demand({ fixed, perOutputToken: rate / 1e6, asked: asks ?? undefined }),
          )
          if (decision.kind === 'go') open.push(decision.usd)
          expect(decision.kind === 'wait' && open.length === 0).toBe(false)
          expect(spent + held()).toBeLessThanOrEqual(Math.min(...caps) + 1e-9)
          if (settles !== null) spent += (open.shift() ?? 0) * settles
        }
      },
    ),
    { seed: 7 },
  )
})
