import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { PaddockError } from '@paddock/contracts/errors'
import type { Program } from '@paddock/plugin-kit/sandbox'
import satisfies from 'semver/functions/satisfies.js'
import { z } from 'zod'
import { toRealPath } from '../../lending/real-paths'
import { CONFIG_DIR } from '../../sandbox/places'
import { clearShelf, readReceipt, writeReceipt } from '../installed'
import { withShelfLock } from '../lock-shelf'
import { hostRuleOf } from './machine-settings'
import { unpackProgram } from './plan-step'
import { type Workshop, runStep } from './run-step'
import { CONDA_PACKAGES, OFFICIAL_BUILDS, RUNTIME_VERSION } from './runtime-pins'

const PLATFORM = `${process.platform}-${process.arch}`

/** Whether a harness that runs on this range of Node.js needs another than the node's own. */
export function needsRuntime(range: string | undefined): boolean {
  if (range === undefined || satisfies(process.versions.node, range)) return false
  if (satisfies(RUNTIME_VERSION, range)) return true
  throw new PaddockError(
    'conflict',
    `It needs Node.js ${range}. The node runs on ${process.versions.node}, and can fetch only ${RUNTIME_VERSION}.`,
  )
}

async function fromNodejsOrg(workshop: Workshop, folder: string): Promise<void> {
  const sha256 = OFFICIAL_BUILDS[PLATFORM]
  if (!sha256)
    throw new Error(`There is no build of Node.js for ${PLATFORM}. Run the node itself on Node.js 24.`)
  const mirror = process.env.NODEJS_ORG_MIRROR?.trim().replace(/\/+$/, '') || 'https://nodejs.org/dist'
  const url = `${mirror}/v${RUNTIME_VERSION}/node-v${RUNTIME_VERSION}-${PLATFORM}.tar.gz`
  await runStep(workshop, {
    folder,
    program: unpackProgram(url, sha256, 1),
    hosts: { own: [hostRuleOf(url)] },
  })
}

/** micromamba says where the machine's conda-forge is. It then takes exactly the pinned files, and checks each hash. */
async function fromCondaForge(
  workshop: Workshop,
  folder: string,
  micromamba: string,
  files: string[],
): Promise<void> {
  const rc = await Promise.all(
    ['.condarc', '.mambarc'].map(async (name) => [
      `${CONFIG_DIR}/${name}`,
      await readFile(join(homedir(), name), 'utf8').catch(() => ''),
    ]),
  )
  const program = (texts: Program['texts'], ...args: string[]): Program => ({
    command: [micromamba, ...args],
    files: [micromamba],
    texts: { ...(Object.fromEntries(rc) as Program['texts']), ...texts },
    env: {
      CONDARC: `${CONFIG_DIR}/.condarc`,
      MAMBARC: `${CONFIG_DIR}/.mambarc`,
      CONDA_CHANNELS: 'conda-forge',
      MAMBA_SSL_VERIFY: `${CONFIG_DIR}/certificates.pem`,
    },
  })
  let info = ''
  await runStep({ ...workshop, print: (text) => (info += text) }, { program: program({}, 'info', '--json') })
  const [subdir] = z.object({ channels: z.tuple([z.url()], z.string()) }).parse(JSON.parse(info)).channels
  const list = `${CONFIG_DIR}/packages.txt`
  const texts = { [list]: ['@EXPLICIT', ...files.map((file) => new URL(file, subdir).href)].join('\n') }
  await runStep(workshop, {
    folder,
    program: program(
      texts,
      'create',
      '--yes',
      '--always-copy',
      '--prefix',
      join(folder, 'env'),
      '--file',
      list,
    ),
    hosts: { own: [hostRuleOf(subdir)] },
  })
}

/** The folder of the pinned Node.js, which all harnesses share. A machine with micromamba gets conda-forge's build. */
export async function fetchRuntime(workshop: Workshop): Promise<string> {
  const shelf = join(await toRealPath(workshop.paths.harnesses), `.node-${RUNTIME_VERSION}`)
  return withShelfLock(shelf, workshop.signal, async (signal) => {
    const { runtime: had } = (await readReceipt(shelf)) ?? {}
    if (had && existsSync(had)) return had

    await clearShelf(shelf, [])
    const folder = join(shelf, PLATFORM)
    const micromamba = (process.env.PATH ?? '')
      .split(delimiter)
      .map((bin) => join(bin, 'micromamba'))
      .find((file) => existsSync(file))
    const packages = CONDA_PACKAGES[PLATFORM]
    const runtime = micromamba && packages ? join(folder, 'env') : folder
    try {
      if (micromamba && packages)
        await fromCondaForge({ ...workshop, signal }, folder, await toRealPath(micromamba), packages)
      else await fromNodejsOrg({ ...workshop, signal }, folder)
      const command = [join(runtime, 'bin/node'), '--version']
      await runStep({ ...workshop, signal }, { program: { command, env: {}, files: [runtime] } })
      await writeReceipt(shelf, { id: PLATFORM, version: RUNTIME_VERSION, runtime })
    } catch (error) {
      await clearShelf(shelf, [])
      throw error
    }
    return runtime
  })
}
