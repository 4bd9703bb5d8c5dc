// Measures the real server, node, sandbox and harness against a scripted model. docs/performance.md has the method.
import { availableParallelism, cpus } from 'node:os'
import { startStack } from '../support/stack'
import { budgetChecks, emergencyStop, removal } from './controls'
import { coldStart, warmTurn } from './latency'
import { memory } from './memory'
import { longHistory } from './pages'

const stack = await startStack()
try {
  const results = [
    ...(await memory(stack)),
    await coldStart(stack),
    await warmTurn(stack),
    await budgetChecks(stack, 'embedded'),
    await emergencyStop(stack),
    await removal(stack),
    ...(await longHistory()),
  ]
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`)
  for (const { measure, value, unit, target, detail } of results) {
    const figure = `${Number(value.toPrecision(3))}${unit}`
    const verdict = value <= target ? 'met   ' : 'MISSED'
    console.log(
      `${measure.padEnd(34)} ${figure.padStart(9)}  ${verdict} at most ${`${target}${unit}`.padEnd(7)} ${detail}`,
    )
  }
  process.exitCode = results.every(({ value, target }) => value <= target) ? 0 : 1
} finally {
  await stack.close()
}
