import { setTimeout as sleep } from 'node:timers/promises'
import { PaddockError } from '@paddock/contracts/errors'
import type { CheckResult } from '@paddock/contracts/harness'
import type { ModelApi } from '@paddock/contracts/model'
import type { OutsideHarness } from '@paddock/contracts/outside-harness'
import { connect } from '../api/client'
import { loadNode } from '../launch/bundles'
import { stopOnSignal } from '../launch/stop-signal'
import { makeHome } from '../machine/home'
import { flags } from '../terminal/flags'
import { note, print, printResult } from '../terminal/output'
import { problemText } from '../terminal/problem'
import { progressNoter, resultText } from './describe-harness'
import { POLL_MS, isSignedIn } from './install-harness'

export interface CheckFlags {
  node?: string
  api?: ModelApi
  log?: boolean
}

type OnResult = (result: CheckResult) => void

/** An author checks a manifest by its URL, before any team has added it. */
async function fetchOrder(url: string): Promise<{ name: string; outside: OutsideHarness }> {
  const { fetchManifest } = await import('@paddock/plugin-kit/fetch-manifest')
  const { signed, manifest } = await fetchManifest(url, fetch)
  return { name: manifest.name, outside: { url, signed } }
}

async function checkHere(given: string, { api, log }: CheckFlags, onResult: OnResult): Promise<void> {
  const [node, home] = await Promise.all([loadNode(), makeHome()])
  const isBundled = (await node.listHere(home)).manifests.some(({ name }) => name === given)
  const order = /^https?:/i.test(given)
    ? await fetchOrder(given)
    : !isBundled && (await isSignedIn())
      ? await (await connect()).api.harnesses.source.query({ name: given })
      : { name: given }
  const onLog = log ? (lines: string[]): void => note(lines.join('\n')) : undefined
  await node.checkHere(home, order, {
    api,
    onResult,
    onLog,
    onProgress: progressNoter(),
    signal: stopOnSignal().signal,
  })
}

async function checkOnNode(name: string, node: string, onResult: OnResult): Promise<void> {
  const { harnesses } = (await connect()).api
  await harnesses.check.mutate({ name, node })
  for (let seen = 0; ; await sleep(POLL_MS)) {
    const run = await harnesses.lastCheck.query({ name, node })
    if (!run) throw new PaddockError('conflict', `Node ${node} restarted during the check. Run it again.`)
    run.results.slice(seen).forEach(onResult)
    seen = run.results.length
    if (run.problem) throw new PaddockError('conflict', problemText(run.problem))
    if (!run.running) return
  }
}

export async function checkHarness(given: string, options: CheckFlags): Promise<void> {
  const name = /^\s*https?:/i.test(given) ? given.trim() : given.trim().toLowerCase()
  const results: CheckResult[] = []
  const onResult: OnResult = (result) => {
    results.push(result)
    ;(flags.json ? note : print)(resultText(result))
  }
  await (options.node ? checkOnNode(name, options.node, onResult) : checkHere(name, options, onResult))
  const count = (wanted: CheckResult['outcome']): number =>
    results.filter(({ outcome }) => outcome === wanted).length
  if (count('failed') > 0) process.exitCode = 1
  printResult(results, `${count('passed')} passed, ${count('failed')} failed, ${count('skipped')} skipped.`)
}
