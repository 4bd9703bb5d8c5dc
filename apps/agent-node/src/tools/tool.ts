import type { z } from 'zod'
import type { DoorContext } from '../turns/door-context'
import type { Turn } from '../turns/turn'

/** A tool that the bridge offers to every harness. */
export interface BridgeTool<Input = unknown> {
  name: string
  description: string
  input: z.ZodType<Input>
  /** It changes nothing, so nobody is asked. A deny rule still holds. */
  readOnly: boolean
  /** Returns the result's text. What it throws is shown to the model as a failed call. */
  run(input: Input, context: DoorContext, turn: Turn): Promise<string>
}
