import type { ModelApi } from '@paddock/contracts/model'
import type { HarnessLaunch } from '../harness'

/** For an adapter's own tests. The model's name needs quoting. */
export function sampleLaunch(api: ModelApi): HarnessLaunch {
  return {
    install: '/install',
    node: '/node',
    home: '/home/agent',
    model: { api, url: 'http://127.0.0.1:1', key: 'stand-in', name: 'a "model"', maxOutputTokens: 4321 },
    bridge: { name: 'paddock', url: 'http://127.0.0.1:2/mcp', token: 'token', timeoutMs: 90_500 },
    instructions: 'Be brief.',
    folder: '/project',
    stateDir: '/home/agent/state',
    configDir: '/config',
    toolTimeoutMs: 30_000,
  }
}
