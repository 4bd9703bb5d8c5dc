import { needsOf, type Harness } from '@paddock/plugin-kit/harness'
import { CONFIG_DIR, SANDBOX_HOME } from '../../sandbox/places'
import { connectAcp } from '../../turns/acp-link'
import { composeProgram, startSecondsOf, withInstall } from '../compose-program'
import type { Installed } from '../installed'
import { startErrand } from '../start-errand'
import { createInstallEgress } from './install-egress'
import { type Workshop, runStep } from './run-step'

/** Runs the harness's own check, and then starts it as a thread would, with every door shut. */
export async function checkHealth(workshop: Workshop, harness: Harness, installed: Installed): Promise<void> {
  const { manifest } = installed.harness
  const places = { install: installed.folder, node: installed.node, home: SANDBOX_HOME }
  if (harness.health) await runStep(workshop, { program: withInstall(harness.health(places), installed) })
  // It may not start without its needs, and an install is given none. Its own check then has to do.
  if (harness.health && needsOf(manifest).length > 0) return

  const seconds = startSecondsOf(manifest)
  const timeout = AbortSignal.timeout(seconds * 1000)
  const running = await startErrand({
    ...workshop,
    signal: AbortSignal.any([workshop.signal, timeout]),
    egress: createInstallEgress({}, workshop),
    program({ closed }) {
      const url = `http://127.0.0.1:${closed}`
      return composeProgram(harness, installed, {
        ...places,
        model: {
          api: manifest.apis[0] ?? 'openai-chat',
          url,
          key: 'placeholder',
          name: manifest.check?.model ?? 'none',
          maxOutputTokens: undefined,
        },
        bridge: { name: 'paddock', url: `${url}/mcp`, token: 'placeholder', timeoutMs: 1000 },
        instructions: 'This is a health check.',
        folder: SANDBOX_HOME,
        stateDir: `${SANDBOX_HOME}/.local/state/${manifest.name}`,
        configDir: CONFIG_DIR,
        toolTimeoutMs: 1000,
      })
    },
  })
  running.stderr.setEncoding('utf8').on('data', workshop.print)
  try {
    await connectAcp(running, { currentTurn: () => null, noise: workshop.print })
  } catch (cause) {
    workshop.signal.throwIfAborted()
    throw new Error(
      timeout.aborted ? `It did not start within ${seconds} s.` : 'It ended, or refused, at its start.',
      { cause },
    )
  } finally {
    await running.kill()
  }
}
