import { LIMITS } from '@paddock/contracts/limits'
import { connect } from '../api/client'
import { note, printData, printResult } from '../terminal/output'
import { confirm } from '../terminal/prompts'
import { readText } from '../terminal/read-input'
import { alignRows } from '../terminal/table'
import { needLines } from './describe-harness'

export async function addHarness(url: string): Promise<void> {
  const { harnesses } = (await connect()).api
  const offer = await harnesses.preview.mutate({ url })
  const { name, title, version, key, needs, replaces, signature } = offer
  if (!offer.isNew) return printResult(offer, `${name} ${version} is up to date.`)
  note(
    alignRows([
      ['Harness', `${title} (${name}) ${version}`],
      [
        'Author’s key',
        `${key} (${replaces ? 'as pinned' : 'compare it with the one that its author publishes'})`,
      ],
      ['Install reaches', offer.installHosts.join(', ') || 'only the node’s own registry'],
      ...(offer.subscription ? [['Its plan reaches', offer.subscriptionHosts.join(', ')]] : []),
      [
        'Needs',
        needs.length > 0 ? 'these, which each node’s owner is asked for:' : 'nothing beyond the sandbox',
      ],
    ]),
  )
  if (needs.length > 0) note(needLines(needs))
  await confirm(
    replaces
      ? `Update ${name} from ${replaces} to ${version}`
      : `Add ${name}, and trust this key for its updates`,
  )
  const added = await harnesses.add.mutate({ url, signature })
  printResult(
    added,
    replaces
      ? `Updated ${name} to ${version}.`
      : `Added ${name} ${version}. A spec names it as harness = "${name}".`,
  )
}

export async function updateHarness(name: string): Promise<void> {
  const { outside } = await (await connect()).api.harnesses.source.query({ name })
  if (outside) return addHarness(outside.url)
  printResult({ name }, `${name} comes with Paddock, and is updated with it.`)
}

export async function removeHarness(name: string): Promise<void> {
  const { api } = await connect()
  await confirm(`Remove harness ${name}, and forget its author’s key`)
  await api.harnesses.remove.mutate({ name })
  printResult({ name }, `Removed harness ${name}.`)
}

export async function signHarness(file: string, keyFile: string): Promise<void> {
  const { readManifestFile, signManifest } = await import('@paddock/plugin-kit/signed-manifest')
  const { text } = await readText(file, { bytes: LIMITS.manifestBytes, of: 'A manifest' })
  const { text: pem } = await readText(keyFile, { bytes: LIMITS.secretBytes, of: 'A key' })
  const signed = signManifest(readManifestFile(Buffer.from(text)), pem)
  printData(`${JSON.stringify(signed)}\n`)
  note(`Signed with the key ${signed.key}. Publish that too, so that users can compare it.`)
}
