import { text } from 'node:stream/consumers'
import { type Problem, ProblemError } from '@paddock/contracts/errors'
import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Sandbox, SandboxHost, SandboxRequest } from '@paddock/plugin-kit/sandbox'
import { startFailed } from './diagnose'
import { childCgroup } from './limits/child-cgroup'
import { createLimiter } from './limits/choose-means'
import { amountsOf } from './limits/means'
import { processRlimit } from './limits/process-rlimit'
import { systemdScope } from './limits/systemd-scope'
import { findRuntimeFiles } from './runtime-files'
import { startBubblewrap } from './start-bubblewrap'

function probeRequest(script: string, doors: SandboxRequest['doors'] = {}): SandboxRequest {
  return {
    workdir: '/',
    mounts: [],
    masks: [],
    doors,
    program: () => ({ command: ['/bin/sh', '-c', script], env: {} }),
  }
}

export default definePlugin((host: SandboxHost): Sandbox => {
  let runtimeFiles: Promise<string[]> | undefined
  const limiter = createLimiter([systemdScope, childCgroup, processRlimit(host)], (script, hold) =>
    startBubblewrap(host, [], probeRequest(script), { holds: [hold], warnings: [] }),
  )

  const start: Sandbox['start'] = async (request) => {
    runtimeFiles ??= findRuntimeFiles(host)
    return startBubblewrap(host, await runtimeFiles, request, await limiter.hold(amountsOf(request.limits)))
  }

  async function check(): Promise<Problem | null> {
    try {
      const probe = await start(probeRequest(':', { probe: { accept: (socket) => socket.destroy() } }))
      const [code, stderr] = await Promise.all([probe.exited, text(probe.stderr)])
      return code === 0 ? null : startFailed(stderr)
    } catch (error) {
      if (error instanceof ProblemError) return error.problem
      throw error
    }
  }

  return { check, limits: limiter.support, start }
})
