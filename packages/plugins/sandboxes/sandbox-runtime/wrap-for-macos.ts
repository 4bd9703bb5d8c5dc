import { realpathSync } from 'node:fs'
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
import type { Order } from '@paddock/plugin-kit/in-place/keeper-protocol'
import type { AccessRule } from '@paddock/plugin-kit/in-place/plan-paths'
import { partsOf } from '@paddock/plugin-kit/in-place/private-folder'
import { type Layers, layerRules, libraryConfig } from './layer-rules'
import { runtimeFiles } from './runtime-files'
import { splitWords } from './split-words'

const SANDBOX_EXEC = '/usr/bin/sandbox-exec'

const under = (folder: string, names: string[]): string[] => names.map((name) => `${folder}/${name}`)

/** Not all of /System, under which the volume with everyone's files is mounted. */
const SYSTEM = [
  '/usr',
  '/bin',
  '/sbin',
  '/Applications/Xcode.app',
  ...under('/System', ['Library', 'Cryptexes', 'Volumes/Preboot/Cryptexes']),
  ...under('/Library', ['Apple', 'Developer/CommandLineTools', 'Frameworks', 'Java']),
  '/Library/Preferences/com.apple.dt.Xcode.plist',
  ...under('/private/var', ['db/dyld', 'db/timezone', 'select']),
  ...under('/private/etc', ['group', 'hosts', 'passwd', 'protocols', 'services']),
  ...under('/private/etc/ssl', ['cert.pem', 'certs', 'openssl.cnf']),
  ...under('/opt/homebrew', ['bin', 'sbin', 'lib', 'include', 'opt', 'share', 'Cellar', 'Frameworks']),
  ...under('/opt/homebrew/etc', ['ca-certificates', 'gitconfig', 'openssl@3/openssl.cnf']),
]
/** On Intel, Homebrew keeps its databases here. */
const SYSTEM_DATA = '/usr/local/var'
const DEVICES = under('/dev', ['null', 'zero', 'random', 'urandom', 'dtracehelper', 'fd'])

/** A rule that names an operation beats a later one with a wildcard, and the library names these two. */
const WRITE = 'file-write* file-write-create file-write-unlink'

function filter(kind: 'subpath' | 'literal', path: string): string {
  // Seatbelt would read JSON's escape for one as other letters, and a rule that matches nothing hides nothing.
  if (/\p{Cc}/u.test(path)) throw new Error(`${JSON.stringify(path)} holds a control character. Rename it.`)
  return `(${kind} ${JSON.stringify(path)})`
}

/** In a profile, the last rule that matches decides. */
function ownRules({ outer, nested }: Layers): string[] {
  return [
    `(allow file-read* file-write* ${DEVICES.map((path) => filter('subpath', path)).join(' ')})`,
    // /etc, /tmp and /var are links, as is much of Homebrew. What a link leads to is judged by its own path.
    '(allow file-read-metadata (vnode-type SYMLINK))',
    // The library leaves the keychain's services in reach.
    '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))',
    ...nested.flatMap(({ path, access }) => [
      `(${access === 'none' ? 'deny' : 'allow'} file-read* ${filter('subpath', path)})`,
      `(${access === 'write' ? 'allow' : 'deny'} ${WRITE} ${filter('subpath', path)})`,
    ]),
    // Like a mount point, a writable folder cannot itself be renamed, or swapped for a link that the node would follow.
    ...[...outer, ...nested]
      .filter(({ access }) => access === 'write')
      .map(({ path }) => `(deny file-write-unlink ${filter('literal', path)})`),
  ]
}

export async function wrapForMacos(script: string, order: Order): Promise<string[]> {
  const readable = [...SYSTEM, ...runtimeFiles().map((file) => realpathSync.native(file))]
  const layers = layerRules([
    ...readable.map((path): AccessRule => ({ path, access: 'read' })),
    { path: SYSTEM_DATA, access: 'none' },
    ...order.rules,
  ])
  const words = splitWords(
    wrapCommandWithSandboxMacOS({
      ...libraryConfig(layers, ['/']),
      command: script,
      binShell: '/bin/sh',
      needsNetworkRestriction: true,
      // Not `allowLocalBinding`, which would open every port of the machine's loopback.
      allowLocalPorts: order.ports,
      allowUnixSockets: [partsOf(order.folder).temp],
    }),
  )
  // Before it stand the library's own variables, which the program is not to have.
  const [, flag, profile, ...command] = words.slice(words.indexOf(SANDBOX_EXEC))
  if (flag !== '-p') throw new Error('sandbox-runtime gave no Seatbelt profile.')
  return [SANDBOX_EXEC, flag, [profile, '', '; Paddock', ...ownRules(layers)].join('\n'), ...command]
}
