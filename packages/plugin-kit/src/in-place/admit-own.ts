import type { Socket } from 'node:net'
import { type Spawn, askProgram } from './ask-program'

/** The TCP connections that these processes hold, each as `lsof` names it: "from->to". */
async function connectionsOf(spawn: Spawn, pids: number[]): Promise<Set<string>> {
  if (pids.length === 0) return new Set()
  const listing = await askProgram(spawn, 'lsof', ['-nPw', '-a', '-p', pids.join(','), '-iTCP', '-Fn'])
  // A dual-stack socket is listed with IPv4 addresses in IPv6's form.
  const lines = listing.replace(/\[::(?:ffff:)?([\d.]{7,})\]/g, '$1').split('\n')
  return new Set(lines.filter((line) => line.startsWith('n')).map((line) => line.slice(1)))
}

/**
 * Every program on the machine can connect to its loopback, and a door hands out the agent's rights and
 * secrets. So a connection counts only if one of the sandbox's processes holds its other end.
 */
export function admitOwn(
  spawn: Spawn,
  listPids: () => Promise<number[]>,
): (socket: Socket) => Promise<boolean> {
  let current: Promise<unknown> = Promise.resolve()
  let next: Promise<Set<string>> | undefined

  async function look(): Promise<Set<string>> {
    next = undefined
    return connectionsOf(spawn, await listPids())
  }

  return async ({ remoteAddress, remotePort, localAddress, localPort }) => {
    // One look at a time. All that arrive during one share the next, which is sure to begin after them.
    current = next ??= current.then(look).catch(() => new Set<string>())
    return (await next).has(`${remoteAddress}:${remotePort}->${localAddress}:${localPort}`)
  }
}
