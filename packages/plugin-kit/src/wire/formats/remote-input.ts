import { PaddockError } from '@paddock/contracts/errors'

export interface RemoteInputRule {
  /** Fields that hold the model's or a tool's own data, where a URL is only text. */
  opaque: string[]
  isRemote: (field: string, value: unknown) => boolean
}

/** A provider that fetches a URL for the agent would carry data past the egress proxy. */
export function refuseRemoteInput(input: unknown, rule: RemoteInputRule): void {
  if (typeof input !== 'object' || input === null) return
  for (const [field, value] of Object.entries(input)) {
    if (rule.opaque.includes(field)) continue
    if (rule.isRemote(field, value)) throw remoteInputError('an image or file by URL')
    refuseRemoteInput(value, rule)
  }
}

export function remoteInputError(what: string): PaddockError {
  return new PaddockError(
    'forbidden',
    `This call gives ${what}, which the provider would fetch outside the agent's [network] rules. ` +
      "Send the content itself, or set provider_tools = true under [model] in the agent's spec.",
  )
}

/** In OpenAI's formats and their imitations, inline content is a data URL or bare base64. */
export function isRemoteInOpenAi(field: string, value: unknown): boolean {
  if (typeof value !== 'string' || value.startsWith('data:')) return false
  if (/url$/i.test(field)) return value !== ''
  return /^(file_?)?(data|id)$/i.test(field) && /^\s*(https?|ftp|file|gs|s3):/i.test(value)
}
