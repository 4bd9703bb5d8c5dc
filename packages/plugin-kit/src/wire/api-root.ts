import { PaddockError } from '@paddock/contracts/errors'
import type { ProviderAccess } from '../provider'

const ENDPOINT = /\/(messages(\/count_tokens)?|chat\/completions|responses|models(\/[^/]+:\w+)?)$/i
const VERSION = /\/v\d+((alpha|beta)\d*)?(?=\/|$)/i
const LAST_VERSION = new RegExp(`${VERSION.source}$`, 'i')

/** The root of an API whose clients add the version themselves, as Anthropic's and Google's do. */
export function versionedRoot(access: ProviderAccess, version: string): string {
  const { origin, prefix } = splitBaseUrl(access)
  return `${origin}${prefix.replace(LAST_VERSION, '')}/${version}`
}

/** Compatible servers put the version anywhere (`/v1beta/openai`, `/paas/v4`), so one that is given stays. */
export function openAiRoot(access: ProviderAccess): string {
  const { origin, prefix, hadEndpoint } = splitBaseUrl(access)
  return hadEndpoint || VERSION.test(prefix) ? `${origin}${prefix}` : `${origin}${prefix}/v1`
}

function splitBaseUrl(access: ProviderAccess): { origin: string; prefix: string; hadEndpoint: boolean } {
  const text = access.baseUrl.trim()
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new PaddockError(
      'invalid',
      `The URL of provider "${access.name}" must start with http:// or https:// and hold no user name ` +
        'or password. Correct it with `paddock provider edit`.',
    )
  }
  const path = url.pathname.replace(/\/+/g, '/').replace(/\/$/, '')
  return { origin: url.origin, prefix: path.replace(ENDPOINT, ''), hadEndpoint: ENDPOINT.test(path) }
}
