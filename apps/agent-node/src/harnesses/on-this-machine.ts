// What `paddock harness` does on a node's own machine, with or without a daemon and a server.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { ProblemError } from '@paddock/contracts/errors'
import type { InstallState, NeedGrant } from '@paddock/contracts/harness'
import type { HarnessManifest } from '@paddock/plugin-kit/harness'
import type { Sandbox } from '@paddock/plugin-kit/sandbox'
import type { HarnessOrder } from '../calls/harness-handlers'
import type { KitOptions } from '../kit/run-kit'
import { openSandbox } from '../open-sandbox'
import { nodePaths } from '../paths'
import { harnesses } from '../plugins'
import { removeTree } from '../remove-tree'
import { requireHarness } from './find-harness'
import { type Installed, readReceipt } from './installed'
import { createInstalls } from './installs'
import { readQuestion, setAllowedNeeds } from './needs'
import { surveyShelves } from './survey-shelves'

interface InstallOptions {
  onProgress: (state: InstallState) => void
  signal: AbortSignal
}

async function install(
  home: string,
  { name, outside }: HarnessOrder,
  options: InstallOptions,
  shelves?: string,
): Promise<{ installed: Installed; sandbox: Sandbox }> {
  const paths = nodePaths(home)
  const isBundled = harnesses.some(({ manifest }) => manifest.name === name)
  const harness = await requireHarness(
    name,
    outside ??
      (isBundled
        ? undefined
        : (await readReceipt(`${paths.harnesses}/${encodeURIComponent(name)}`))?.outside),
  )
  const { sandbox } = await openSandbox()
  const problem = await sandbox.check()
  if (problem) throw new ProblemError(problem)

  const installs = createInstalls({
    paths,
    sandbox,
    shelves,
    isWanted: () => false,
    changed: () => installs.list().forEach(options.onProgress),
  })
  const stop = (): void => void installs.close()
  options.signal.addEventListener('abort', stop)
  try {
    return { sandbox, installed: await (await installs.start(harness)).done }
  } finally {
    options.signal.removeEventListener('abort', stop)
  }
}

/** Without `outside`, a name may also be that of an outside harness which is installed here. */
export async function installHere(
  home: string,
  order: HarnessOrder,
  options: InstallOptions,
): Promise<Installed> {
  return (await install(home, order, options)).installed
}

export async function checkHere(
  home: string,
  order: HarnessOrder,
  options: InstallOptions & KitOptions,
): Promise<void> {
  const paths = nodePaths(home)
  // A manifest on trial must not replace a harness of the same name that agents are running.
  const trial = order.outside && join(paths.checks, randomUUID().slice(0, 8))
  try {
    const { installed, sandbox } = await install(home, order, options, trial)
    const { runKit } = await import('../kit/run-kit')
    await runKit({ paths, sandbox }, installed, options)
  } finally {
    if (trial) await removeTree(trial)
  }
}

export async function listHere(
  home: string,
): Promise<{ manifests: HarnessManifest[]; installs: InstallState[] }> {
  const installs = await surveyShelves(nodePaths(home).harnesses, new AbortController().signal, () => false)
  return { manifests: harnesses.map(({ manifest }) => manifest), installs }
}

/** What a harness last asked this machine for. */
export function readNeeds(home: string, name: string): Promise<NeedGrant> {
  return readQuestion(nodePaths(home), encodeURIComponent(name))
}

/** With no `grant`, takes back what was allowed. A running node watches the file that this writes. */
export function allowNeeds(home: string, name: string, grant?: NeedGrant): Promise<void> {
  return setAllowedNeeds(nodePaths(home), name, grant)
}
