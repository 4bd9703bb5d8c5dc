import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import type { SandboxHost } from '@paddock/plugin-kit/sandbox'
import { findChild } from '../processes'
import type { Amounts, Hold, Means } from './means'

/** Beside the sandbox's init and the shell, the first line needs one process and the second needs two. */
const PROBE = { processes: 3, script: '(:); echo one\n( (:); echo two ); :' }

/** Since Linux 5.14, RLIMIT_NPROC counts within a user namespace, and so within one sandbox. */
export function processRlimit(host: SandboxHost): Means {
  const hold = ({ processes }: Amounts): Hold => ({
    // Set any earlier, it would also be held against all the user's processes outside the namespace.
    async beforeProgram(initPid) {
      const prlimit = host.spawn('prlimit', [`--pid=${findChild(initPid)}`, `--nproc=${processes}`], {
        env: { PATH: process.env.PATH },
        stdio: ['ignore', 'ignore', 'pipe'],
      })
      const [, stderr] = await Promise.all([once(prlimit, 'exit'), prlimit.stderr && text(prlimit.stderr)])
      if (prlimit.exitCode !== 0) throw new Error(stderr?.trim())
    },
  })
  return {
    title: 'prlimit',
    kinds: ['processes'],
    hold,
    async probe(_kind, start) {
      const sandbox = await start(PROBE.script, hold(PROBE))
      // bash goes on trying to fork, after its first complaint.
      sandbox.stderr.once('data', () => void sandbox.kill())
      const [output] = await Promise.all([text(sandbox.stdout), sandbox.exited])
      if (output.includes('two')) throw new Error('it does not bind root')
      if (!output.includes('one')) throw new Error('it needs Linux 5.14 or later')
    },
  }
}
