import { PaddockError } from '@paddock/contracts/errors'
import type { OutsideManifest, SignedManifest } from '@paddock/contracts/outside-harness'
import { fetchManifest } from '@paddock/plugin-kit/fetch-manifest'
import type { HarnessManifest } from '@paddock/plugin-kit/harness'
import { describeOutside } from '@paddock/plugin-kit/signed-manifest'
import compare from 'semver/functions/compare.js'
import { harnessFaults, refreshAgents, specOf } from '@/features/agents/server'
import { lockTeam } from '@/features/teams/server'
import { announce } from '@/platform/announce'
import { audit } from '@/platform/audit'
import type { MemberScope } from '@/platform/authz/authorize'
import { fromJson, toJson } from '@/platform/db/json'
import { fetchOutside } from '@/platform/plugins'
import { type HarnessFacts, factsOf } from './harness-view'

/** What a person sees before they agree to a manifest. */
export interface HarnessOffer extends HarnessFacts {
  key: string
  /** Names this very manifest, so that what is added is what was shown. */
  signature: string
  /** The version that the team has now, if any. */
  replaces: string | null
  isNew: boolean
}

type Fetched = { signed: SignedManifest; manifest: OutsideManifest }

/** The first key stays pinned, and versions only go up: an old signed manifest may be one with a known hole. */
async function judgeOffer(
  { db, plugins }: MemberScope,
  url: string,
  { signed, manifest }: Fetched,
): Promise<HarnessOffer> {
  const { name, version } = manifest
  const refuse = (message: string): PaddockError => new PaddockError('conflict', message)
  const held = await db.harness.findFirst({
    where: { name },
    include: { agents: { include: { provider: true } } },
  })
  const replaces = (held && fromJson<HarnessManifest>(held.manifest).version) ?? null
  const isNew = (held && fromJson<SignedManifest>(held.signed).signature) !== signed.signature
  if (!held && plugins.harnesses.some((own) => own.name === name))
    throw refuse(`A harness named ${name} comes with Paddock. This one’s author has to give it another name.`)
  if (held && held.key !== signed.key) {
    throw refuse(
      `Harness ${name} is pinned to the key ${held.key}, and this manifest is signed with ${signed.key}. ` +
        'If its author has really changed keys, remove the harness and add it again.',
    )
  }
  if (replaces && isNew && compare(version, replaces, true) <= 0)
    throw refuse(
      `The team has ${name} ${replaces}, and this is another manifest for ${version}. An update needs a higher version.`,
    )

  const said = describeOutside(manifest)
  for (const agent of held?.agents ?? []) {
    const [fault] = harnessFaults(plugins, specOf(agent), said, agent.provider.kind)
    if (fault) throw refuse(`Agent ${agent.name} could not run on ${name} ${version}. ${fault.message}`)
  }
  const archives = manifest.install.steps.flatMap(
    (step) => (step.kind === 'archive' && URL.parse(step.url, url)?.host) || [],
  )
  const facts = factsOf(plugins, said)
  const installHosts = [...new Set([...facts.installHosts, ...archives])]
  return { ...facts, installHosts, key: signed.key, signature: signed.signature, replaces, isNew }
}

export async function previewHarness(scope: MemberScope, url: string): Promise<HarnessOffer> {
  return judgeOffer(scope, url, await fetchManifest(url, fetchOutside))
}

/** Adds a harness, or updates it. Its agents' nodes then install the new version. */
export async function addHarness(scope: MemberScope, url: string, signature: string): Promise<HarnessOffer> {
  const fetched = await fetchManifest(url, fetchOutside)
  if (fetched.signed.signature !== signature)
    throw new PaddockError('conflict', 'The manifest has changed since it was shown. Look at it again.')

  return scope.transact(async (tx) => {
    await lockTeam(tx)
    const offer = await judgeOffer(tx, url, fetched)
    const { name, key, version, needs, replaces } = offer
    const data = {
      url,
      key,
      signed: toJson(fetched.signed),
      manifest: toJson(describeOutside(fetched.manifest)),
    }
    if (replaces) await tx.db.harness.updateMany({ where: { name }, data })
    else await tx.db.harness.createMany({ data: { ...data, name, teamId: tx.teamId } })
    await refreshAgents(tx, { harness: { name } })
    await audit(tx, replaces ? 'harness.update' : 'harness.add', name, { url, key, version, needs })
    announce(tx, 'harnesses')
    return offer
  })
}

export async function removeHarness(scope: MemberScope, name: string): Promise<void> {
  await scope.transact(async (tx) => {
    await lockTeam(tx)
    const held = await tx.db.harness.findFirst({
      where: { name },
      select: { id: true, agents: { select: { name: true } } },
    })
    if (!held) throw new PaddockError('not_found', `The team has added no harness named "${name}".`)
    if (held.agents.length > 0) {
      const users = held.agents.map((agent) => agent.name).join(', ')
      throw new PaddockError('conflict', `These agents use it: ${users}. Give them another harness first.`)
    }
    await tx.db.harness.deleteMany({ where: { id: held.id } })
    await audit(tx, 'harness.remove', name)
    announce(tx, 'harnesses')
  })
}
