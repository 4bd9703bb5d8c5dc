import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { ProblemError, messageOf } from '@paddock/contracts/errors'
import type { SandboxHost } from '../sandbox'

export type Spawn = SandboxHost['spawn']

/** The system's folders come first, since the node's own PATH may hold folders that an agent can write. */
export function systemPath(): string {
  return ['/usr/bin', '/bin', '/usr/sbin', '/sbin', process.env.PATH].filter(Boolean).join(':')
}

/** What one of the system's programs prints. `ps` and `lsof` both exit with 1 when nothing matches. */
export async function askProgram(spawn: Spawn, program: 'ps' | 'lsof', args: string[]): Promise<string> {
  const child = spawn(program, args, {
    env: { PATH: systemPath(), LC_ALL: 'C' },
    cwd: '/',
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  try {
    const [output] = await Promise.all([child.stdout ? text(child.stdout) : '', once(child, 'close')])
    return output
  } catch (error) {
    throw new ProblemError({
      code: 'sandbox_missing',
      cause: `This back end needs ${program}, which did not run: ${messageOf(error)}.`,
      cure: `Install the ${program === 'ps' ? 'procps' : 'lsof'} package.`,
    })
  }
}
