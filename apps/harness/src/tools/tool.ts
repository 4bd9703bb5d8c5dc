import type { Diff, PlanEntry, ToolKind } from '@agentclientprotocol/sdk'
import * as z from 'zod'
import type { Image } from './image'

/** The most that one call gives the model: bytes of a command's output, characters of anything else. */
export const MAX_OUTPUT = 40_000

export interface ToolResult {
  text: string
  images?: Image[]
  diff?: Diff
  plan?: PlanEntry[]
  failed?: boolean
}

/** A call whose input has been checked. Whatever `run` throws becomes a failed result. */
export interface Action {
  /** Calls on the same file wait for each other. */
  file?: string
  /** What would change, for whoever approves. */
  preview?: () => Diff
  run: (signal: AbortSignal) => ToolResult | Promise<ToolResult>
}

export interface Tool {
  name: string
  description: string
  inputSchema: object
  kind: ToolKind
  /** Whether the harness asks permission. The tool bridge asks for its own tools. */
  asks: boolean
  title: (input: unknown) => string
  prepare: (input: unknown) => Action
}

interface OwnTool<Input> extends Pick<Tool, 'name' | 'description' | 'kind'> {
  input: z.ZodType<Input>
  title: (input: Input) => string
  prepare: (input: Input) => Action
}

export function defineTool<Input>({ input: schema, title, prepare, ...rest }: OwnTool<Input>): Tool {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' })
  return {
    ...rest,
    inputSchema,
    asks: true,
    title(input) {
      const parsed = schema.safeParse(input)
      return parsed.success ? title(parsed.data) : rest.name
    },
    prepare(input) {
      const parsed = schema.safeParse(input)
      if (!parsed.success) throw new Error(`The input is not valid:\n${z.prettifyError(parsed.error)}`)
      return prepare(parsed.data)
    },
  }
}
