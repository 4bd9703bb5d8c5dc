import { existsSync } from 'node:fs'
import { readFile, readdir, realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { ToolchainName } from '@paddock/contracts/lends'
import type { Mount } from '@paddock/plugin-kit/sandbox'

export interface Toolchain {
  name: ToolchainName
  /** Read-only, at the paths that the toolchain's own scripts name. */
  mounts: Mount[]
  masks: string[]
  /** Folders for PATH. */
  path: string[]
  env: Record<string, string>
}

const MAX_ALIAS_HOPS = 8

/** The folder that a variable names, or else its default. */
const folderOf = (variable: string, fallback: string): string => resolve(process.env[variable] || fallback)
const configHome = (): string => folderOf('XDG_CONFIG_HOME', join(homedir(), '.config'))
const readText = async (file: string): Promise<string> =>
  (await readFile(file, 'utf8').catch(() => '')).trim()

async function newestFirst(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => [])
  const sortKey = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(10, '0'))
  return names.filter((name) => /^v?\d/.test(name)).sort((a, b) => (sortKey(a) < sortKey(b) ? 1 : -1))
}

/** `20` and `v20.1` both match `v20.1.3`. */
function matchVersion(versions: string[], wanted: string): string | undefined {
  const prefix = `${wanted.replace(/^v/, '')}.`
  return versions.find((version) => `${version.replace(/^v/, '')}.`.startsWith(prefix))
}

function readOnly(...folders: string[]): Promise<Mount[]> {
  const present = folders.filter((folder) => existsSync(folder))
  return Promise.all(
    present.map(async (target): Promise<Mount> => ({
      source: await realpath(target),
      target,
      access: 'read',
    })),
  )
}

/** A Node installation's etc/npmrc may hold a registry token. */
function npmSettings(installs: string, versions: string[]): string[] {
  return versions.map((version) => join(installs, version, 'etc')).filter((folder) => existsSync(folder))
}

async function findNvm(): Promise<Toolchain | undefined> {
  const classic = join(homedir(), '.nvm')
  const root = folderOf('NVM_DIR', existsSync(classic) ? classic : join(configHome(), 'nvm'))
  const installs = join(root, 'versions/node')
  const versions = await newestFirst(installs)
  const [newest] = versions
  if (!newest) return undefined

  // An alias may name another: default -> lts/* -> lts/iron -> v20.19.0.
  let wanted = 'default'
  for (let hop = 0; hop < MAX_ALIAS_HOPS; hop += 1) {
    wanted = (await readText(join(root, 'alias', wanted))) || wanted
  }
  return {
    name: 'nvm',
    mounts: await readOnly(installs),
    masks: npmSettings(installs, versions),
    path: wanted === 'system' ? [] : [join(installs, matchVersion(versions, wanted) ?? newest, 'bin')],
    env: {},
  }
}

async function findRustup(): Promise<Toolchain | undefined> {
  const root = folderOf('RUSTUP_HOME', join(homedir(), '.rustup'))
  if (!existsSync(join(root, 'toolchains'))) return undefined
  // Only bin: credentials.toml and config.toml lie beside it.
  const bin = join(folderOf('CARGO_HOME', join(homedir(), '.cargo')), 'bin')
  return {
    name: 'rustup',
    mounts: await readOnly(root, bin),
    masks: [],
    path: [bin],
    env: { RUSTUP_HOME: root, RUSTUP_AUTO_INSTALL: '0' },
  }
}

async function findPyenv(): Promise<Toolchain | undefined> {
  const root = folderOf('PYENV_ROOT', join(homedir(), '.pyenv'))
  if (!existsSync(join(root, 'versions'))) return undefined
  return {
    name: 'pyenv',
    mounts: await readOnly(root),
    // The hook in there rewrites the shims after `pip install`, and fails the install when it cannot.
    masks: [join(root, 'pyenv.d/exec')].filter((folder) => existsSync(folder)),
    path: [join(root, 'shims'), join(root, 'bin')],
    env: { PYENV_ROOT: root },
  }
}

/** mise takes a version, a list of them, or a table with one. */
function miseVersion(setting: unknown): string {
  if (Array.isArray(setting)) return miseVersion(setting[0])
  if (setting instanceof Object && 'version' in setting) return miseVersion(setting.version)
  return typeof setting === 'string' ? setting : 'latest'
}

async function readMiseTools(): Promise<Map<string, unknown>> {
  const config = await readText(join(folderOf('MISE_CONFIG_DIR', join(configHome(), 'mise')), 'config.toml'))
  const { parse } = await import('smol-toml')
  try {
    return new Map(Object.entries(parse(config).tools ?? {}))
  } catch {
    // mise itself reports a broken file to its owner. Agents get the newest versions meanwhile.
    return new Map()
  }
}

/** mise's shims read its settings, which may hold secrets. So the tools' own folders go on PATH instead. */
async function findMise(): Promise<Toolchain | undefined> {
  const dataHome = folderOf('XDG_DATA_HOME', join(homedir(), '.local/share'))
  const installs = join(folderOf('MISE_DATA_DIR', join(dataHome, 'mise')), 'installs')
  const tools = await readdir(installs).catch(() => [])
  if (tools.length === 0) return undefined

  const settings = await readMiseTools()
  const path: string[] = []
  for (const tool of tools) {
    const wanted = miseVersion(settings.get(tool))
    const versions = await newestFirst(join(installs, tool))
    const isAlias = !/^v?\d/.test(wanted) && existsSync(join(installs, tool, wanted))
    const version = isAlias ? wanted : (matchVersion(versions, wanted) ?? versions[0])
    if (!version) continue
    const bin = join(installs, tool, version, 'bin')
    path.push(existsSync(bin) ? bin : join(installs, tool, version))
  }
  const nodes = join(installs, 'node')
  return {
    name: 'mise',
    mounts: await readOnly(installs),
    masks: npmSettings(nodes, await newestFirst(nodes)),
    path,
    env: {},
  }
}

const FINDERS = { nvm: findNvm, rustup: findRustup, pyenv: findPyenv, mise: findMise }

/** The toolchains in the home of the user who runs the node. With `only`, no others are looked for. */
export async function findToolchains(only?: string[]): Promise<Toolchain[]> {
  const finders = Object.entries(FINDERS).filter(([name]) => only?.includes(name) ?? true)
  const found = await Promise.all(finders.map(([, find]) => find()))
  return found.filter((toolchain) => toolchain !== undefined)
}
