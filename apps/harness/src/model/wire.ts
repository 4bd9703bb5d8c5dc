import type { LanguageModel } from 'ai'
import type { ModelSettings } from '../settings'

/**
 * The AI SDK's provider interface. Calling it directly, and not through `streamText`, spares each step
 * a validation of the whole history; the loop, approvals and retries are ours in any case.
 */
type Model = Extract<LanguageModel, { specificationVersion: 'v3' }>

export type ModelCall = Parameters<Model['doStream']>[0]
export type ModelStream = Awaited<ReturnType<Model['doStream']>>
export type StreamPart = ModelStream['stream'] extends ReadableStream<infer Part> ? Part : never
export type Message = ModelCall['prompt'][number]

type PartOf<Role> = Extract<Message, { role: Role }>['content'][number]
export type ReplyPart = Extract<PartOf<'assistant'>, { type: 'text' | 'reasoning' | 'tool-call' }>
export type CallPart = Extract<ReplyPart, { type: 'tool-call' }>

/** One wire format, with all that is particular to it. */
export interface Wire {
  /** In tokens. Assumed where the settings give none. */
  contextWindow: number
  stream: (call: ModelCall, cacheKey: string) => PromiseLike<ModelStream>
}

export type OpenWire = (model: ModelSettings) => Wire
