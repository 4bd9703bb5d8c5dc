import type { TokenUsage } from '@paddock/contracts/model'
import type { CallPolicy } from '../../provider'
import { isObject, type JsonObject, keepFields, objectOf, objectsOf, omitFields } from '../json'
import { countOf, limitOf, splitInput } from '../token-counts'
import type { Route, WireFormat } from '../wire-format'
import { refuseRemoteInput, remoteInputError } from './remote-input'

const METHODS = ['generateContent', 'streamGenerateContent', 'countTokens']
const PATH = new RegExp(`^/v1beta/models/(\\w[\\w.@-]*):(${METHODS.join('|')})$`)
const CLIENT_TOOLS = ['functionDeclarations', 'computerUse']

export const googleGenerate: WireFormat = {
  paths: METHODS.map((method) => `/v1beta/models/MODEL:${method}`),
  route,
  query: ['alt=sse'],
  headers: [],
  restrict,
  premiumFields: ['serviceTier'],
  imageTokens: 8000,
  outputLimitOf: (body) => limitOf(camelCased(body.generationConfig).maxOutputTokens),
  withOutputLimit: (body, limit) => ({
    ...body,
    generationConfig: {
      // Each candidate would get the whole limit.
      ...omitFields(camelCased(body.generationConfig), ['candidateCount']),
      maxOutputTokens: limit,
    },
  }),
  usageIn: (message) => message.usageMetadata,
  normaliseUsage,
  completes: (event) =>
    objectsOf(event.candidates).some((candidate) => Boolean(candidate.finishReason)) ||
    Boolean(objectOf(event.promptFeedback).blockReason),
}

function route(pathname: string): Route | undefined {
  const [, model, method] = PATH.exec(pathname) ?? []
  if (!model) return undefined
  return { endpoint: `/models/${model}:${method}`, model, countsOnly: method === 'countTokens' }
}

/** The API takes every field in snake case too, so a field is checked under one spelling and sent under it. */
function camelCased(value: unknown): JsonObject {
  const camelCase = (field: string): string =>
    field.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase())
  return Object.fromEntries(Object.entries(objectOf(value)).map(([field, item]) => [camelCase(field), item]))
}

function restrict(given: JsonObject, policy: CallPolicy): JsonObject {
  const body = restrictRequest(omitFields(camelCased(given), ['model']), policy)
  if (!isObject(body.generateContentRequest)) return omitFields(body, ['generateContentRequest'])

  // `countTokens` can wrap a whole request. It generates nothing, whichever model that one names.
  return { ...body, generateContentRequest: restrictRequest(camelCased(body.generateContentRequest), policy) }
}

function restrictRequest(body: JsonObject, policy: CallPolicy): JsonObject {
  if (policy.providerTools) return body
  if (body.cachedContent) throw remoteInputError('stored content, with any tools in it, by name')
  refuseRemoteInput([body.systemInstruction, body.contents], {
    opaque: ['args', 'response'],
    isRemote: (field) => field === 'fileUri' || field === 'file_uri',
  })

  const tools = objectsOf(body.tools)
    .map((tool) => keepFields(camelCased(tool), (kind) => CLIENT_TOOLS.includes(kind)))
    .filter((tool) => Object.keys(tool).length > 0)
  return tools.length > 0 ? { ...body, tools } : omitFields(body, ['tools', 'toolConfig'])
}

function normaliseUsage(usage: JsonObject): TokenUsage {
  return splitInput({
    input: countOf(usage.promptTokenCount, usage.toolUsePromptTokenCount),
    output: countOf(usage.candidatesTokenCount, usage.thoughtsTokenCount),
    cacheRead: usage.cachedContentTokenCount,
    cacheWrite: 0,
  })
}
