import type { Harness, HarnessLaunch, HarnessManifest } from '@paddock/plugin-kit/harness'
import type { Program } from '@paddock/plugin-kit/sandbox'
import type { Installed } from './installed'
import { ownProgram } from './load-harness'

export function startSecondsOf({ startSeconds = 60 }: HarnessManifest): number {
  return startSeconds
}

export function withInstall(program: Program, { files }: Installed): Program {
  return { ...program, files: [...files, ...(program.files ?? [])] }
}

/** What runs in a thread's sandbox: the harness with its install and its settings, behind the shim if it needs one. */
export function composeProgram(harness: Harness, installed: Installed, launch: HarnessLaunch): Program {
  const { endpoint } = installed.harness.manifest
  const own = withInstall(harness.launch(launch), installed)
  const settings = Object.entries({
    ...harness.configure?.(launch),
    ...(endpoint && {
      '.shim.json': JSON.stringify({
        ...endpoint,
        command: own.command,
        model: launch.model.name,
        instructions: launch.instructions,
        stateDir: launch.stateDir,
      }),
    }),
  })
  const texts = Object.fromEntries(settings.map(([name, text]) => [`${launch.configDir}/${name}`, text]))
  const program = { ...own, texts: { ...own.texts, ...texts } }
  if (!endpoint) return program
  const shim = ownProgram('shim')
  return {
    ...program,
    command: [process.execPath, shim, `${launch.configDir}/.shim.json`],
    files: [...(own.files ?? []), shim],
  }
}
