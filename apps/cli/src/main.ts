import { CommanderError } from 'commander'
import { buildProgram } from './program'
import { exitWhenFlushed, guardOutput } from './terminal/output'

guardOutput()
try {
  const words = process.argv.slice(2)
  const program = await buildProgram(words)
  await program.parseAsync(words, { from: 'user' })
} catch (error) {
  // Commander has printed its own errors, and ends --help and --version by throwing too.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else process.exitCode = (await import('./terminal/report-failure')).reportFailure(error)
}
await exitWhenFlushed()
