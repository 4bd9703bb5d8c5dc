import { setTimeout as sleep } from 'node:timers/promises'
import { PaddockError } from '@paddock/contracts/errors'
import { connect } from '../api/client'
import { knownTarget } from '../api/credentials'
import { outlastRestart } from '../api/outlast-restart'
import { loadNode } from '../launch/bundles'
import { stopOnSignal } from '../launch/stop-signal'
import { makeHome } from '../machine/home'
import { printResult } from '../terminal/output'
import { problemText } from '../terminal/problem'
import { progressNoter } from './describe-harness'

export const POLL_MS = 300

export async function isSignedIn(): Promise<boolean> {
  return Boolean((await knownTarget()).token)
}

function sayInstalled(name: string, version: string | null, node: string | null): void {
  const text = version
    ? `${name} ${version} is installed on ${node ?? 'this machine'}. A spec names it as harness = "${name}".`
    : `${name} comes with Paddock, and needs no install.`
  printResult({ name, version, node }, text)
}

async function installHere(name: string): Promise<void> {
  const options = { signal: stopOnSignal().signal, onProgress: progressNoter() }
  const { harness } = await (await loadNode()).installHere(await makeHome(), { name }, options)
  sayInstalled(name, harness.manifest.version ?? null, null)
}

export async function installHarness(name: string, options: { node?: string }): Promise<void> {
  if (!options.node && !(await isSignedIn())) return installHere(name)
  const { harnesses } = (await connect()).api
  const { node } = await harnesses.install.mutate({ name, node: options.node })
  const noteProgress = progressNoter()
  for (; ; await sleep(POLL_MS)) {
    const install = await outlastRestart(() => harnesses.progress.query({ name, node }))
    if (install?.problem) throw new PaddockError('conflict', problemText(install.problem))
    if (install?.state !== 'installing') return sayInstalled(name, install?.version ?? null, node)
    noteProgress(install)
  }
}
