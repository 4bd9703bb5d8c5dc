import { spawn } from 'node:child_process'
import type { Spawn } from '@paddock/plugin-kit/in-place/ask-program'
import { keep } from '@paddock/plugin-kit/in-place/keep'
import { wrapForLinux } from '../wrap-for-linux'
import { wrapForMacos } from '../wrap-for-macos'

keep(
  spawn as Spawn,
  process.platform === 'darwin'
    ? { means: 'seatbelt', wrap: wrapForMacos }
    : { means: 'namespaces', wrap: wrapForLinux },
)
