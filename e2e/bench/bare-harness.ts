import { spawn } from 'node:child_process'
import { connect } from 'node:net'
import { join } from 'node:path'
import type { ModelApi } from '@paddock/contracts/model'
import { loadPlugin } from '@paddock/plugin-kit/define-plugin'
import type { HarnessEntry, HarnessLaunch } from '@paddock/plugin-kit/harness'
import bubblewrap from '@paddock/plugins/sandboxes/bubblewrap/node'
import { composeProgram } from '../../apps/agent-node/src/harnesses/compose-program'
import { readReceipt, toInstalled } from '../../apps/agent-node/src/harnesses/installed'
import { createToolDoor } from '../../apps/agent-node/src/tools/tool-door'
import { connectAcp } from '../../apps/agent-node/src/turns/acp-link'
import { openAcpSession } from '../../apps/agent-node/src/turns/acp-session'
import { ROOT } from '../../scripts/root.mjs'
import { MODEL_KEY } from '../support/model'

const sandbox = bubblewrap.create({ spawn, runtime: process.execPath })

interface Setting {
  nodeHome: string
  /** New and empty. */
  home: string
  folder: string
  model: { api: ModelApi; name: string; port: number }
}

/** A harness with its adapter's settings, in a sandbox, spoken to from this process. No server, node or gateway. */
export async function startBare(entry: HarnessEntry, { nodeHome, home, folder, model }: Setting) {
  const bundles = join(ROOT, 'dist')
  const harness = await loadPlugin(entry, { runtime: process.execPath, bundles })
  const shelf = join(nodeHome, 'node/harnesses', entry.manifest.name)
  const receipt = await readReceipt(shelf)
  const installed = receipt
    ? toInstalled(shelf, receipt, entry)
    : { harness: entry, folder: '', node: process.execPath, files: [] }
  let launch!: HarnessLaunch

  const launched = performance.now()
  const running = await sandbox.start({
    workdir: folder,
    mounts: [
      { source: folder, access: 'write' },
      { source: home, target: '/home/agent', access: 'write' },
    ],
    masks: [],
    doors: {
      model: {
        accept: (socket) =>
          void socket
            .pipe(connect({ port: model.port, host: '127.0.0.1', noDelay: true }).on('error', () => {}))
            .pipe(socket),
      },
      tools: createToolDoor({ token: 'bare', agent: () => ({ harness: entry }), turn: () => null } as never),
    },
    program(ports) {
      launch = {
        install: installed.folder,
        node: installed.node,
        home: '/home/agent',
        folder,
        model: {
          ...model,
          url: `http://127.0.0.1:${ports.model}`,
          key: MODEL_KEY,
          maxOutputTokens: undefined,
        },
        bridge: {
          name: 'paddock',
          url: `http://127.0.0.1:${ports.tools}/mcp`,
          token: 'bare',
          timeoutMs: 60_000,
        },
        instructions: 'Be brief.',
        stateDir: `/home/agent/.local/state/${entry.manifest.name}`,
        configDir: '/run/paddock/config',
        toolTimeoutMs: 60_000,
      }
      const program = composeProgram(harness, installed, launch)
      return {
        ...program,
        env: { PATH: '/usr/local/bin:/usr/bin:/bin', HOME: '/home/agent', ...program.env },
      }
    },
  })
  running.stderr.resume()

  let lastChunk = 0
  const take = ({ sessionUpdate }: { sessionUpdate: string }) =>
    sessionUpdate === 'agent_message_chunk' && (lastChunk = performance.now())
  const link = await connectAcp(running, {
    currentTurn: () => ({ transcript: { take } }) as never,
    noise() {},
  })
  const headers = [{ name: 'Authorization', value: 'Bearer bare' }]
  const session = await openAcpSession(link, {
    ...harness.session?.(launch),
    cwd: folder,
    mcpServers: [{ type: 'http', name: 'paddock', url: launch.bridge.url, headers }],
    resume: undefined,
  })

  /** The milliseconds from `since` to the reply's last chunk, and to the turn's end. */
  async function timeTurn(text: string, since = performance.now()) {
    await session.prompt([{ type: 'text', text }])
    if (lastChunk < since) throw new Error(`${entry.manifest.name} gave no reply.`)
    return { answer: lastChunk - since, end: performance.now() - since }
  }
  return { launchMs: (await timeTurn('Hello.', launched)).answer, timeTurn, stop: running.kill }
}
