import { spawn } from 'node:child_process'
import { keep } from '../keep'

// A user of its own stands in for Seatbelt: the kernel then lets the witness signal that user's processes alone.
keep(spawn as never, {
  means: 'seatbelt',
  wrap: async (script, { env }) => [
    ...(env.AS ? ['setpriv', '--reuid', env.AS] : []),
    '/bin/sh',
    '-c',
    script,
  ],
})
