import { spawn } from 'node:child_process'
import { type Problem, ProblemError } from '@paddock/contracts/errors'
import { loadPlugin } from '@paddock/plugin-kit/define-plugin'
import type { Sandbox, SandboxHost } from '@paddock/plugin-kit/sandbox'
import { sandboxes } from './plugins'

const host: SandboxHost = { spawn: spawn as SandboxHost['spawn'], runtime: process.execPath }

/** This machine's sandbox back end. It is handed `spawn` here, and nothing else in the node starts a process. */
export async function openSandbox(): Promise<{ backend: string; sandbox: Sandbox }> {
  const entry = sandboxes.find(({ manifest }) => manifest.platforms.includes(process.platform))
  if (entry)
    return {
      backend: entry.manifest.name,
      sandbox: await loadPlugin(entry, host),
    }

  const problem: Problem = {
    code: 'no_sandbox',
    cause: `Paddock has no sandbox for ${process.platform}, and runs no agent without one.`,
    cure: 'Run the node on Linux, in a Linux virtual machine, or under WSL2.',
  }
  return {
    backend: 'none',
    sandbox: { check: async () => problem, start: () => Promise.reject(new ProblemError(problem)) },
  }
}
