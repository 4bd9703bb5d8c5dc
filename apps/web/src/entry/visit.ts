import type { IncomingMessage } from 'node:http'
import proxyaddr from 'proxy-addr'
import { identify, sessionTokenOf } from '@/features/accounts/server'
import type { Visit } from '@/platform/authz/authorize'
import type { Platform } from '@/platform/platform'

export function visitOf(platform: Platform, request: IncomingMessage): Visit {
  const { publicUrl, settings } = platform.config
  const address = proxyaddr(request, settings.PADDOCK_TRUSTED_PROXIES)?.slice(0, 64) ?? ''
  return {
    platform,
    address,
    identify: () => identify(platform, sessionTokenOf(request.headers, publicUrl), address),
  }
}
