import type { JsonObject } from '@paddock/plugin-kit/wire/json'

export interface OfferedTool {
  name: string
  /** Some APIs group tools, and a call then has to name the group. */
  namespace?: string
  schema: JsonObject
}

/** What the kit looks at in a harness's request. */
export interface Heard {
  /** The whole request, as JSON. */
  text: string
  /** Its system and developer messages, as JSON. */
  system: string
  /** All that the model reads, as JSON. Fields such as `user` and `metadata` are not in it. */
  prompt: string
  tools: OfferedTool[]
  stream: boolean
}

/** One reply of the scripted model. Its text streams in the given pieces. */
export interface Reply {
  thinking?: string
  text?: string[]
  call?: { tool: OfferedTool; input: object }
  /** After the first piece of text, the reply waits for this. */
  hold?: Promise<void>
}

export interface ScriptFormat {
  hear: (body: JsonObject, path: string) => Omit<Heard, 'text'>
  whole: (reply: Reply, id: string, model: string) => object
  /** A string is sent as it is. */
  events: (reply: Reply, id: string, model: string) => (JsonObject | string)[]
}

export const TOKENS = { input: 100, output: 10 }
