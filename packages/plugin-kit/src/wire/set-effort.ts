import type { Effort } from '@paddock/contracts/model'

type Json = Record<string, unknown>

/** Every Google model that thinks takes a budget. Only the newer ones take a level. */
const THINKING_BUDGETS: Record<Effort, number> = { low: 1024, medium: 8192, high: 24_576 }

const table = (value: unknown): Json => (typeof value === 'object' ? { ...value } : {})

const SETTERS: [path: RegExp, fields: (body: Json, effort: Effort) => Json][] = [
  [/\/messages$/, (body, effort) => ({ output_config: { ...table(body.output_config), effort } })],
  [/\/responses$/, (body, effort) => ({ reasoning: { ...table(body.reasoning), effort } })],
  [/\/chat\/completions$/, (_body, effort) => ({ reasoning_effort: effort })],
  [
    /:(?:streamG|g)enerateContent$/,
    (body, effort) => {
      const config = table(body.generationConfig)
      const thinking = table(config.thinkingConfig)
      const level = thinking.thinkingLevel
        ? { thinkingLevel: effort.toUpperCase() }
        : { thinkingBudget: THINKING_BUDGETS[effort] }
      return { generationConfig: { ...config, thinkingConfig: { ...thinking, ...level } } }
    },
  ],
]

/** A call with its API's own field for effort set. Anything that is not such a call comes back as it is. */
export function setEffort(path: string, body: Buffer, effort: Effort): Buffer {
  const [, fields] = SETTERS.find(([pattern]) => pattern.test(path.split('?')[0] ?? '')) ?? []
  if (!fields) return body
  try {
    const call = table(JSON.parse(body.toString()))
    return Buffer.from(JSON.stringify({ ...call, ...fields(call, effort) }))
  } catch {
    // The gateway refuses it, and says why.
    return body
  }
}
