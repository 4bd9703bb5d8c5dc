import { posix } from 'node:path'
import { NETWORK_TOOL } from '@paddock/contracts/protocol/node-events'
import { z } from 'zod'

export interface ToolUse {
  tool: string
  input: unknown
  readOnly: boolean
}

/** What the pattern in `tool(pattern)` is matched against. */
export interface Subject {
  kind: 'command' | 'path' | 'host'
  text: string
}

const hostInput = z.object({ host: z.string(), port: z.number() })
const commandInput = z.object({ command: z.string() })
const pathInput = z.object({ path: z.string() })

/** A path inside the agent's folder is made relative to it, so that `edit(src/*)` holds however it is spelt. */
export function subjectOf({ tool, input }: ToolUse, folder: string): Subject | null {
  const target = tool === NETWORK_TOOL ? hostInput.safeParse(input).data : undefined
  if (target) {
    return {
      kind: 'host',
      text: [80, 443].includes(target.port) ? target.host : `${target.host}:${target.port}`,
    }
  }
  const command = commandInput.safeParse(input).data?.command
  if (command !== undefined) return { kind: 'command', text: command }

  const path = pathInput.safeParse(input).data?.path
  if (path === undefined) return null
  const absolute = posix.resolve(folder, path)
  return {
    kind: 'path',
    text: absolute.startsWith(`${folder}/`) ? absolute.slice(folder.length + 1) : absolute,
  }
}
