import type { LinkState } from '@paddock/agent-node/bundle'
import type { ErrorCode } from '@paddock/contracts/errors'
import { makeHome } from '../machine/home'
import { flags } from '../terminal/flags'
import { note, printJson } from '../terminal/output'
import { loadNode } from './bundles'
import { stopOnSignal } from './stop-signal'

/** What the node of `paddock up` tells its parent. */
export type ChildMessage = LinkState | { state: 'failed'; code: ErrorCode; message: string }

export function describeLink(link: LinkState): string {
  return link.state === 'online' ? `Node ${link.name} is online.` : `The node is offline. ${link.reason}`
}

/** `paddock node run`. */
export async function runNodeAlone(): Promise<void> {
  const { signal } = stopOnSignal()
  const onLink = (link: LinkState): void => (flags.json ? printJson(link) : note(describeLink(link)))
  const { runNode } = await loadNode()
  if (!signal.aborted) await runNode(await makeHome(), { signal, onLink })
}

/** The kernel closes the channel however the parent ends, so this process never outlives it. */
export async function runNodeAsChild(serverUrl: string): Promise<void> {
  const stop = stopOnSignal()
  process.once('disconnect', () => stop.abort())
  const tell = (message: ChildMessage): Promise<unknown> =>
    new Promise((resolve) => process.send?.(message, resolve))

  const { runNode } = await loadNode()
  const home = await makeHome()
  if (!process.connected || stop.signal.aborted) return
  try {
    await runNode(home, { signal: stop.signal, serverUrl, onLink: (link) => void tell(link) })
  } catch (error) {
    const { isPaddockError } = await import('@paddock/contracts/errors')
    if (!isPaddockError(error)) throw error
    await tell({ state: 'failed', code: error.code, message: error.message })
    process.exitCode = 1
  }
}
