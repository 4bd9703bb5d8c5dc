import { text } from 'node:stream/consumers'
import { type Problem, ProblemError } from '@paddock/contracts/errors'
import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Sandbox, SandboxHost } from '@paddock/plugin-kit/sandbox'
import { startFailed } from './diagnose'
import { findRuntimeFiles } from './runtime-files'
import { startBubblewrap } from './start-bubblewrap'

export default definePlugin((host: SandboxHost): Sandbox => {
  let runtimeFiles: Promise<string[]> | undefined

  const start: Sandbox['start'] = async (request) => {
    runtimeFiles ??= findRuntimeFiles(host)
    return startBubblewrap(host, await runtimeFiles, request)
  }

  async function check(): Promise<Problem | null> {
    try {
      const probe = await start({
        workdir: '/',
        mounts: [],
        masks: [],
        doors: { probe: { accept: (socket) => socket.destroy() } },
        program: () => ({ command: ['/bin/sh', '-c', ':'], env: {} }),
      })
      const [code, stderr] = await Promise.all([probe.exited, text(probe.stderr)])
      return code === 0 ? null : startFailed(stderr)
    } catch (error) {
      if (error instanceof ProblemError) return error.problem
      throw error
    }
  }

  return { check, start }
})
