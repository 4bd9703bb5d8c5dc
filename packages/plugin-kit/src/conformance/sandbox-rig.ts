import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import type { Plugin } from '../define-plugin'
import type { Program, Sandbox, SandboxHost, SandboxProcess, SandboxRequest } from '../sandbox'

export type ScriptRequest = Partial<Omit<SandboxRequest, 'program'> & Omit<Program, 'command'>>

export interface SandboxRig {
  /** A JavaScript file that plain Node can import, whose default export is the plugin. */
  pluginFile: () => string
  /** The folder that the plugin gets as its host's `bundles`. */
  bundles?: () => string
  sandbox: () => Promise<Sandbox>
  /** Starts a shell script. Each door's port is in the variable of the door's name. */
  start: (script: string, request?: ScriptRequest) => Promise<SandboxProcess>
  run: (script: string, request?: ScriptRequest) => Promise<{ code: number; stdout: string; stderr: string }>
}

export function createSandboxRig(pluginFile: () => string, bundles?: () => string): SandboxRig {
  const sandbox: SandboxRig['sandbox'] = async () => {
    const loaded = (await import(pluginFile())) as { default: Plugin<SandboxHost, Sandbox> }
    return loaded.default.create({
      spawn: spawn as SandboxHost['spawn'],
      runtime: process.execPath,
      bundles: bundles?.(),
    })
  }
  const start: SandboxRig['start'] = async (script, { env, files, ...request } = {}) => {
    const program = (ports: Record<string, number>): Program => {
      const variables = Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, String(port)]))
      // With a socket for its input, bash would read the user's .bashrc if that were in sight.
      return {
        command: ['bash', '--norc', '-c', script],
        env: { PATH: '/usr/bin:/bin', ...variables, ...env },
        files,
      }
    }
    const backEnd = await sandbox()
    const running = await backEnd.start({
      workdir: '/',
      mounts: [],
      masks: [],
      doors: {},
      ...request,
      program,
    })
    onTestFinished(running.kill)
    return running
  }
  const run: SandboxRig['run'] = async (script, request) => {
    const running = await start(script, request)
    const [code, stdout, stderr] = await Promise.all([
      running.exited,
      text(running.stdout),
      text(running.stderr),
    ])
    return { code, stdout, stderr }
  }
  return { pluginFile, bundles, sandbox, start, run }
}

/** A folder holding these files, removed when the test ends. */
export function makeTree(files: Record<string, string> = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'paddock tree é-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), content)
  }
  return root
}

/** How many of the machine's processes have this text in their arguments. */
export function countProcesses(marker: string): number {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(marker)
    } catch {
      return false
    }
  }).length
}

/** Shell that leaves a process in a session of its own, deaf to SIGTERM, with `marker` as its name. */
export function detachedSleeper(): { marker: string; script: string; env: Record<string, string> } {
  const marker = `sleeper-${randomUUID()}`
  const script = `setsid bash -c 'trap "" TERM HUP; exec -a "$MARKER" sleep 600' >/dev/null 2>&1 &`
  return { marker, script, env: { MARKER: marker } }
}
