import { spawn } from 'node:child_process'
import type { Spawn } from '@paddock/plugin-kit/in-place/ask-program'
import { keep } from '@paddock/plugin-kit/in-place/keep'

keep(spawn as Spawn, { means: 'nothing', wrap: async (script) => ['/bin/sh', '-c', script] })
