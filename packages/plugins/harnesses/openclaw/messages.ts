import type { JsonObject } from '@paddock/plugin-kit/wire/json'

/** Something that happened in one of OpenClaw's runs. A turn is one run. */
export type RunEvent =
  | { type: 'started' }
  | { type: 'failed'; reason: string }
  | { type: 'thought' | 'text'; delta: string }
  /** The text of the reply under way, from its start. */
  | { type: 'rewritten'; text: string }
  /** One reply of the model's, whole. */
  | { type: 'replied'; text: string; thinking: string; stopReason: string; error?: string }
  | { type: 'called'; callId: string; tool: string; input: JsonObject }
  | { type: 'returned'; callId: string; ok: boolean; output: string }

export interface Question {
  type: 'ask'
  id: string
  callId: string
  tool: string
  input: JsonObject
}

export interface Origin {
  sessionKey?: string
  runId?: string
}

/** What the plugin in OpenClaw's gateway tells the relay, over Node's IPC channel, which commands do not inherit. */
export type Report = { type: 'ready' } | ((RunEvent | Question) & Origin)

export interface Verdict {
  id: string
  /** Left out: the call is allowed. */
  refusal?: string
}
