/** What a node can do beyond the first protocol. A server asks of a node only what its hello names. */
export const CAPABILITIES = {
  /** Reads `DesiredAgent.secrets`. Without it, a reference in `[env]` would be taken for plain text. */
  secrets: 'secrets',
  /** Narrows its lends to `DesiredAgent.folders`. */
  folderRights: 'folder-rights',
  /** Obeys `forget_thread` and `sleep_thread`. */
  endThread: 'end-thread',
  /** Asks for a reservation before it calls a provider of its own. */
  reserve: 'reserve',
  /** Installs harnesses, reads `DesiredAgent.outside` and `subscription`, and uses a turn's own model and effort. */
  harnesses: 'harnesses',
} as const

export type Capability = (typeof CAPABILITIES)[keyof typeof CAPABILITIES]
