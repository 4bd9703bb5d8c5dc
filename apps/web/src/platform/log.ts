import { redact } from '@paddock/contracts/redact'
import { type Logger, pino } from 'pino'

export type Log = Logger

/** JSON lines on stderr. */
export function createLog(level: string): Log {
  return pino(
    {
      level,
      base: { name: 'server' },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      hooks: { streamWrite: redact },
    },
    process.stderr,
  )
}
