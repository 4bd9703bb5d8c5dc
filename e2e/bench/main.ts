// Measures the real server, node, sandbox and harnesses against a scripted model. docs/performance.md has the method.
// `npm run bench -- core` leaves the other harnesses out, and `npm run bench -- builtin codex` measures only those.
import { availableParallelism, cpus } from 'node:os'
import { startStack } from '../support/stack'
import { budgetChecks, emergencyStop, removal } from './controls'
import { compareHarnesses } from './harnesses'
import { coldStart, warmTurn } from './latency'
import type { Result } from './measure'
import { memory } from './memory'
import { longHistory } from './pages'

const ALL = ['core', 'builtin', 'claude', 'codex', 'opencode', 'gemini', 'deepseek', 'openclaw']
const asked = process.argv.length > 2 ? process.argv.slice(2) : ALL
const results: Result[] = []

async function onStack(measure: (stack: Awaited<ReturnType<typeof startStack>>) => Promise<Result[]>) {
  const stack = await startStack()
  results.push(...(await measure(stack).finally(() => stack.close())))
}

if (asked.includes('core')) {
  await onStack(async (stack) => [
    ...(await memory(stack)),
    await coldStart(stack),
    await warmTurn(stack),
    await budgetChecks(stack, 'embedded'),
    await emergencyStop(stack),
    await removal(stack),
    ...(await longHistory()),
  ])
}
if (asked.some((name) => name !== 'core')) await onStack((stack) => compareHarnesses(stack, asked))

const isMet = ({ value, target, atLeast }: Result) => (atLeast ? value >= target : value <= target)
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`)
for (const result of results) {
  const { measure, value, unit, target, atLeast, detail } = result
  const figure = `${Number(value.toPrecision(3))}${unit}`
  const verdict = `${isMet(result) ? 'met   ' : 'MISSED'} ${atLeast ? 'at least' : 'at most '} ${target}${unit}`
  console.log(`${measure.padEnd(36)} ${figure.padStart(9)}  ${verdict.padEnd(24)} ${detail}`)
}
process.exitCode = results.length > 0 && results.every(isMet) ? 0 : 1
