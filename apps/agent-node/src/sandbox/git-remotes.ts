import type { AgentSpec } from '@paddock/contracts/agent-spec'
import type { DesiredSecret } from '@paddock/contracts/protocol/desired-state'
import { httpsRemote } from '@paddock/contracts/secrets'
import { normalizeHost } from '../egress/addresses'
import { isListed } from '../egress/match-rules'
import { bindingsOf, gitTokenName } from '../secrets/bindings'

/** Holds the placeholder of `[git] token`. */
export const GIT_TOKEN_VARIABLE = 'PADDOCK_GIT_TOKEN'

export type GitSetting = [key: string, value: string]

const HELPER = `!f() { if [ "$1" = get ]; then echo username=x-access-token; echo "password=$${GIT_TOKEN_VARIABLE}"; fi; }; f`
/** All of an SSH address but its path. */
const SSH_PREFIX = /^(?:ssh:\/\/[^/]+\/|[\w.-]+@[^:/]+:\/?)/i

function tokenHosts(spec: AgentSpec, secrets: DesiredSecret[] | undefined): string[] {
  return bindingsOf(spec, secrets).find(({ name }) => name === gitTokenName(spec))?.hosts ?? []
}

/** Where `[git] repo` is reached over HTTPS. An SSH address does not give that port, so the token's hosts do. */
export function remoteOf(spec: AgentSpec, secrets: DesiredSecret[] | undefined): URL | null {
  const { repo = '' } = spec.git
  const remote = httpsRemote(repo)
  if (!remote || !SSH_PREFIX.test(repo)) return remote
  const hosts = tokenHosts(spec, secrets)
  const host = normalizeHost(remote.hostname) ?? ''
  const ports = [443, ...hosts.flatMap((rule) => /:(\d+)$/.exec(rule)?.[1] ?? []).map(Number)]
  remote.port = String(ports.find((port) => isListed(hosts, { host, port })) ?? 443)
  return remote
}

function sshPrefixes(host: string): string[] {
  return [`git@${host}:`, `git@${host}:/`, `ssh://git@${host}/`, `ssh://git@${host}:22/`, `ssh://${host}/`]
}

/** Git settings that send SSH remotes over HTTPS, and offer the token's placeholder to its hosts. */
export function remoteSettings(spec: AgentSpec, secrets: DesiredSecret[] | undefined): GitSetting[] {
  const remote = remoteOf(spec, secrets)
  const sites = [remote, ...tokenHosts(spec, secrets).map((rule) => URL.parse(`https://${rule}`))].filter(
    (site) => site !== null,
  )

  // Of two sites on one host, the first gets its SSH remotes.
  const rewrites = new Map<string, string>()
  const [ownPrefix] = SSH_PREFIX.exec(spec.git.repo ?? '') ?? []
  if (remote && ownPrefix) rewrites.set(ownPrefix, remote.origin)
  for (const { hostname, origin } of sites.filter((site) => !site.hostname.startsWith('*'))) {
    for (const prefix of sshPrefixes(hostname)) if (!rewrites.has(prefix)) rewrites.set(prefix, origin)
  }

  const origins = sites.flatMap(({ hostname, host, origin }) =>
    normalizeHost(hostname) === 'localhost' ? [origin, `http://${host}`] : [origin],
  )
  return [
    ...[...rewrites].map(([prefix, origin]): GitSetting => [`url.${origin}/.insteadOf`, prefix]),
    ...(spec.git.token ? [...new Set(origins)] : []).flatMap((origin): GitSetting[] => [
      // The empty one drops the repository's own helpers, which would store a placeholder that soon expires.
      [`credential.${origin}.helper`, ''],
      [`credential.${origin}.helper`, HELPER],
    ]),
  ]
}
