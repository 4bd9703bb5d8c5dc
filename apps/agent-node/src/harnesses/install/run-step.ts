import { dirname } from 'node:path'
import type { Lends } from '@paddock/contracts/lends'
import type { Program, Sandbox } from '@paddock/plugin-kit/sandbox'
import type { NodePaths } from '../../paths'
import { agentEnv } from '../../sandbox/agent-env'
import { CONFIG_DIR } from '../../sandbox/places'
import { followErrand, startErrand } from '../start-errand'
import { type StepHosts, createInstallEgress } from './install-egress'
import type { MachineSettings } from './machine-settings'

const STEP_MINUTES = 30
const CERTIFICATES = `${CONFIG_DIR}/certificates.pem`
const TRUST_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'GIT_SSL_CAINFO',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
]

/** What all the steps of one install share. */
export interface Workshop {
  paths: NodePaths
  sandbox: Sandbox
  settings: MachineSettings
  lends: Lends
  scratch: string
  print: (text: string) => void
  signal: AbortSignal
}

export interface Step {
  program: Program
  hosts?: StepHosts
  /** The one folder that it can write. */
  folder?: string
  /** Comes first on its PATH. */
  node?: string
}

/** Throws unless the step's program exits with 0. */
export async function runStep(
  workshop: Workshop,
  { program, hosts = {}, folder, node }: Step,
): Promise<void> {
  const timeout = AbortSignal.timeout(STEP_MINUTES * 60_000)
  const { PATH } = agentEnv([], { name: '', email: '' })
  const running = await startErrand({
    ...workshop,
    folder,
    signal: AbortSignal.any([workshop.signal, timeout]),
    egress: createInstallEgress(hosts, workshop),
    program: () => ({
      ...program,
      texts: { ...program.texts, [CERTIFICATES]: workshop.settings.certificates },
      env: {
        PATH: `${dirname(node ?? process.execPath)}:${PATH}`,
        ...Object.fromEntries(TRUST_VARIABLES.map((name) => [name, CERTIFICATES])),
        // Through the proxy even to loopback, where the machine's own registry may be.
        no_proxy: '',
        NO_PROXY: '',
        NO_COLOR: '1',
        ...program.env,
      },
    }),
  })
  running.stdin.end()
  const code = await followErrand(running, workshop.print)
  workshop.signal.throwIfAborted()
  if (timeout.aborted) throw new Error(`It did not finish in ${STEP_MINUTES} minutes.`)
  if (code !== 0) throw new Error(`It exited with code ${code}.`)
}
