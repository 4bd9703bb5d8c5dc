/** The launch changes these for OpenCode, and keeps what they were under this prefix. */
export const HELD = ['XDG_CONFIG_HOME', 'XDG_CACHE_HOME', 'PATH']
export const HELD_PREFIX = 'OPENCODE_HELD_'

interface Call {
  callID: string
}

interface BusEvent {
  type: string
  properties: { tool?: Call; metadata?: Record<string, unknown> }
}

/** Those of OpenCode's plugin hooks that Paddock uses. */
interface Hooks {
  'tool.execute.before': (
    call: Call & { tool: string },
    given: { args: Record<string, unknown> },
  ) => Promise<void>
  event: (message: { event: BusEvent }) => Promise<void>
  'shell.env': (call: unknown, shell: { env: NodeJS.Dict<string> }) => Promise<void>
  'chat.params': (
    chat: { model: { api: { npm: string } } },
    params: { maxOutputTokens?: number },
  ) => Promise<void>
}

export function createHooks(env: NodeJS.Dict<string>): Hooks {
  const inputs = new Map<string, Record<string, unknown>>()
  return {
    async 'tool.execute.before'({ callID, tool }, { args }) {
      // With a stray `content`, an edit would count as a write.
      inputs.set(callID, { ...args, content: tool === 'write' ? args.content : undefined })
    },

    /** A question's `metadata` becomes its `rawInput`. For a read it is empty, so no rule could match the path. */
    async event({ event: { type, properties } }) {
      const { tool, metadata } = properties
      if (type === 'session.idle') inputs.clear()
      if (type !== 'permission.asked' || !tool || !metadata) return
      const { filePath, content, workdir, name } = inputs.get(tool.callID) ?? {}
      // A patch has its paths in `files`. Given a `filepath`, it would also try to write through the client.
      const path = metadata.files ? undefined : (metadata.filepath ?? filePath)
      Object.assign(metadata, { filePath: path, filepath: undefined, content, workdir, name })
    },

    /** A command gets the agent's environment, and not the server's password. */
    async 'shell.env'(_call, shell) {
      for (const name of Object.keys(env)) if (name.startsWith('OPENCODE_')) shell.env[name] = undefined
      for (const name of HELD) shell.env[name] = env[HELD_PREFIX + name] || undefined
    },

    /** It would send `max_tokens`, which OpenAI's reasoning models refuse. The gateway sets the limit, in the right field. */
    async 'chat.params'({ model }, params) {
      if (model.api.npm === '@ai-sdk/openai-compatible') params.maxOutputTokens = undefined
    },
  }
}
