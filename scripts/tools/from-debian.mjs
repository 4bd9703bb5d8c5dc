import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { TOOLS, findIn, findProgram, postgresFolders } from '../setup/find-program.mjs'
import { run } from '../setup/run.mjs'

const LISTS = join(TOOLS, 'apt-lists')

/** With lists and a cache of its own, apt needs no root. @param {string} cache @param {string[]} args */
function apt(cache, ...args) {
  mkdirSync(join(LISTS, 'partial'), { recursive: true })
  mkdirSync(join(cache, 'archives/partial'), { recursive: true })
  const settings = [`Dir::State::lists=${LISTS}`, `Dir::Cache=${cache}`, 'Debug::NoLocking=1']
  return run('apt-get', ['-qq', ...settings.flatMap((setting) => ['-o', setting]), ...args])
}

/** The settings that lead programs to the libraries and fonts which were unpacked with them. @param {string} root */
function settingsFor(root) {
  /** @type {Record<string, string>} */
  const env = {}
  const libraries = ['lib', 'usr/lib']
    .map((folder) => join(root, folder))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((folder) => /-linux-gnu\w*$/.test(folder))
    // Debian's Chromium links to PulseAudio, which keeps a part of itself in a folder of its own.
    .flatMap((folder) => [folder, join(folder, 'pulseaudio')])
  if (libraries.length > 0) env.LD_LIBRARY_PATH = libraries.join(delimiter)

  if (existsSync(join(root, 'usr/share/fonts'))) {
    env.FONTCONFIG_FILE = join(root, 'fonts.conf')
    const folders = '<dir>/usr/share/fonts</dir><dir prefix="relative">usr/share/fonts</dir>'
    writeFileSync(
      env.FONTCONFIG_FILE,
      `<fontconfig>${folders}<cachedir prefix="xdg">fontconfig</cachedir></fontconfig>`,
    )
  }
  return env
}

/**
 * Unpacks a tool's packages, and those they need that the machine lacks. Installs nothing.
 * @param {import('./catalogue.mjs').Tool} tool
 * @param {string} root
 * @returns {Promise<import('./catalogue.mjs').Fetched | undefined>}
 */
export async function fromDebian({ debian }, root) {
  if (!debian || !findProgram('apt-get')) return undefined
  const cache = join(root, 'apt-cache')
  // One broken source fails this, and need not stop the download.
  await apt(cache, 'update')
  if (!(await apt(cache, 'install', '--download-only', '--no-install-recommends', ...debian)))
    return undefined

  const archives = join(cache, 'archives')
  for (const file of readdirSync(archives).filter((name) => name.endsWith('.deb')))
    execFileSync('dpkg-deb', ['--extract', join(archives, file), root])
  rmSync(cache, { recursive: true })

  // usr/bin/chromium is a script that works only when installed.
  const folders = ['usr/lib/chromium', 'usr/bin', 'usr/sbin'].map((folder) => join(root, folder))
  return {
    locate: (program) => findIn(program, [...folders, ...postgresFolders(root)]),
    env: settingsFor(root),
  }
}
