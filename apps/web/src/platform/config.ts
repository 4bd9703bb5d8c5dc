import { isIPv6 } from 'node:net'
import { networkInterfaces } from 'node:os'
import { PaddockError } from '@paddock/contracts/errors'
import proxyaddr from 'proxy-addr'
import { z } from 'zod'
import { signInFaults, signInSettings } from './sign-in-settings'

const originSchema = z
  .url({ protocol: /^https?$/, error: 'must be a URL such as https://paddock.example.com', abort: true })
  .refine(
    (url) => new URL(url).pathname === '/',
    'must have no path: give Paddock a host name or port of its own',
  )
  .transform((url) => new URL(url).origin)

const keySchema = z.string().min(32, 'must have 32 characters or more')

const settingsSchema = z.object({
  PADDOCK_PUBLIC_URL: originSchema.optional(),
  PADDOCK_PEER_URL: originSchema.optional(),
  PADDOCK_SECRET_KEY: keySchema.optional(),
  PADDOCK_NEW_SECRET_KEY: keySchema.optional(),
  ...signInSettings,
  PADDOCK_SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: 'must be a URL such as smtps://user:password@mail.example.com' })
    .optional(),
  PADDOCK_MAIL_FROM: z.string().trim().includes('@', 'must hold an email address').optional(),
  PADDOCK_OWNER_EMAIL: z.string().optional(),
  PADDOCK_OWNER_PASSWORD: z.string().optional(),
  PADDOCK_TRUSTED_PROXIES: z
    .string()
    .default('loopback')
    .transform((list) => list.split(',').map((entry) => entry.trim()))
    .refine(isProxyList, 'must list addresses or ranges, such as "loopback, 10.0.0.0/8"'),
  PADDOCK_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error']))
    .default('warn'),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(?:ql)?:\/\//, 'must start with postgresql://')
    .optional(),
  REDIS_URL: z
    .string()
    .regex(/^rediss?:\/\//, 'must start with redis:// or rediss://')
    .optional(),
})

export type Settings = z.infer<typeof settingsSchema>

/** Read by the CLI or the node, which share the server's environment. */
const OTHER_SETTINGS = [
  'PADDOCK_HOME',
  'PADDOCK_URL',
  'PADDOCK_TOKEN',
  'PADDOCK_JOIN_TOKEN',
  'PADDOCK_MAX_AWAKE',
  'PADDOCK_SANDBOX',
  'PADDOCK_INSTALL_HOSTS',
]

function isProxyList(list: string[]): boolean {
  try {
    proxyaddr.compile(list)
    return true
  } catch {
    return false
  }
}

/** Names every bad setting at once. An empty variable counts as unset. */
export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value?.trim()))
  const parsed = settingsSchema.safeParse(given)
  const faults = parsed.success
    ? signInFaults(parsed.data)
    : parsed.error.issues.map(({ path, message }) => `${path.join('.')} ${message}.`)
  if (parsed.success && faults.length === 0) return parsed.data
  throw new PaddockError('invalid', faults.join('\n'))
}

/** Variables that look like ours and mean nothing to this release: misspelt, or retired. */
export function unknownSettings(env: NodeJS.ProcessEnv): string[] {
  const known = new Set([...Object.keys(settingsSchema.shape), ...OTHER_SETTINGS])
  return Object.keys(env).filter((name) => name.startsWith('PADDOCK_') && !known.has(name))
}

export interface Config {
  home: string
  /** The folder of the installed package, which holds `dist/`. */
  packageRoot: string
  /** The one origin behind links, cookies and origin checks. */
  publicUrl: string
  /** Where a process on this machine reaches the server. */
  localUrl: string
  /** Where the other servers reach this one. */
  peerUrl: string
  settings: Settings
}

export interface Placement {
  home: string
  packageRoot: string
  host: string
  port: number
}

export function buildConfig({ home, packageRoot, host, port }: Placement, settings: Settings): Config {
  const urlOf = (name: string): string =>
    new URL(`http://${isIPv6(name) ? `[${name}]` : name}:${port}`).origin
  const everywhere = host === '0.0.0.0' || host === '::'
  const localHost = everywhere ? '127.0.0.1' : host
  return {
    home,
    packageRoot,
    publicUrl: settings.PADDOCK_PUBLIC_URL ?? urlOf(localHost === '127.0.0.1' ? 'localhost' : localHost),
    localUrl: urlOf(localHost),
    peerUrl: settings.PADDOCK_PEER_URL ?? urlOf((everywhere && outwardAddress()) || localHost),
    settings,
  }
}

function outwardAddress(): string | undefined {
  const interfaces = Object.values(networkInterfaces()).flat()
  return interfaces.find((entry) => entry?.family === 'IPv4' && !entry.internal)?.address
}

export function isLoopbackUrl(url: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]'].includes(URL.parse(url)?.hostname ?? '')
}
