import type { TokenUsage } from '@paddock/contracts/model'
import type { CallPolicy } from '../provider'
import type { JsonObject } from './json'

export interface Route {
  /** Below the API's root, such as `/messages`. */
  endpoint: string
  /** Set where the path, and not the body, names the model. */
  model?: string
  /** It only counts tokens: it is free, and takes no output limit. */
  countsOnly?: boolean
}

/** What is particular to one API's requests and replies. No function here changes its arguments. */
export interface WireFormat {
  /** For messages. */
  paths: string[]
  /** Matches the path as it was sent, with nothing decoded or resolved. */
  route: (pathname: string) => Route | undefined
  /** The query parameters that pass, each as `name=value`. */
  query: string[]
  /** The request headers that pass. */
  headers: string[]
  /** Strips what the policy forbids, and throws where stripping would change the question. */
  restrict: (body: JsonObject, policy: CallPolicy) => JsonObject
  /** The fields that make a call dearer than its model's list price. */
  premiumFields: string[]
  /** The most tokens that one image counts as, on any of the API's models. */
  imageTokens: number
  outputLimitOf: (body: JsonObject) => number | undefined
  withOutputLimit: (body: JsonObject, limit: number) => JsonObject
  /** The API's own usage object in a whole reply, or in one event of a stream. */
  usageIn: (message: JsonObject) => unknown
  normaliseUsage: (usage: JsonObject) => TokenUsage
  /** Whether a stream that ends after this event is whole. */
  completes: (event: JsonObject) => boolean
}
