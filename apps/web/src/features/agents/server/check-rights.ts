import type { AgentSpec } from '@paddock/contracts/agent-spec'
import type { FieldIssue } from '@paddock/contracts/errors'
import { coversHost } from '@paddock/contracts/host-rules'
import { httpsRemote, secretReferences } from '@paddock/contracts/secrets'
import type { Node, Provider, Secret } from '@paddock/db/client'
import { describePerson, peopleOf } from '@/features/teams/server'
import type { MemberScope } from '@/platform/authz/authorize'
import { type Owned, heldBy, holds, oversees } from '@/platform/authz/grants'
import { hostPathsOf } from './block'
import { type PlacedAgent, specOf } from './find-agent'

interface Wanted {
  spec: AgentSpec
  node: Node
  provider: Provider
  existing: PlacedAgent | null
}

/** Where a secret ends up. A git token with no hosts goes to the repository's, so another host is another use. */
function usesOf(spec: AgentSpec): { name: string; path: string; use: string }[] {
  const gitHost = httpsRemote(spec.git.repo ?? '')?.host
  return secretReferences(spec).map(({ name, path }) => ({
    name,
    path,
    use: path === 'git.token' ? `${name} git ${gitHost}` : `${name} env`,
  }))
}

/**
 * An agent's owner must be able to use all that its spec names, and whoever applies it all that they add.
 * So the right to configure an agent brings nothing else of its owner's within reach.
 */
export async function checkRights(
  scope: MemberScope,
  { spec, node, provider, existing }: Wanted,
): Promise<{ secrets: Secret[]; faults: FieldIssue[] }> {
  const { actor } = scope
  const ownerId = existing?.ownerId ?? actor.id
  const before = existing && specOf(existing)
  const personOf = await peopleOf(scope)
  const faults: FieldIssue[] = []

  function check(path: string, thing: Owned & { name: string }, isNew: boolean): void {
    const lacking = [ownerId, ...(isNew ? [actor.id] : [])].find((userId) => !holds(thing, userId, 'use'))
    if (!lacking) return
    const who = lacking === actor.id ? 'you' : 'this agent’s owner'
    const message = `${thing.name} is not shared with ${who}. Ask ${describePerson(personOf(thing.ownerId))} to share it.`
    faults.push({ path, message })
  }
  check('node', node, existing?.nodeId !== node.id)
  check('model.provider', provider, existing?.providerId !== provider.id)

  const uses = usesOf(spec)
  // Whoever runs a node can read what its agents use, so on another node every use is a new one.
  const usedBefore = new Set(
    before && existing.nodeId === node.id ? usesOf(before).map(({ use }) => use) : [],
  )
  const secrets = await scope.db.secret.findMany({
    where: {
      name: { in: uses.map(({ name }) => name) },
      ...(!oversees(actor) && {
        OR: [heldBy(actor.id, 'view'), { agents: { some: { agentId: existing?.id ?? '' } } }],
      }),
    },
  })
  for (const { name, path, use } of uses) {
    const secret = secrets.find((candidate) => candidate.name === name)
    if (!secret) {
      const message = `No secret named "${name}" is yours or shared with you. Set it with \`paddock secret set ${name}\`.`
      faults.push({ path, message })
      continue
    }
    check(
      path,
      secret,
      !usedBefore.has(use) || !existing?.secrets.some((held) => held.secret.id === secret.id),
    )
    if (path === 'git.token') faults.push(...gitTokenFaults(spec, secret))
  }

  // Only the node can tell which lent folder a path is in, and it judges by the owner's rights.
  if (actor.id !== ownerId && actor.id !== node.ownerId) {
    const named = new Set(
      before && existing.nodeId === node.id ? hostPathsOf(before).map(({ key, path }) => key + path) : [],
    )
    for (const { key } of hostPathsOf(spec).filter((entry) => !named.has(entry.key + entry.path))) {
      faults.push({
        path: key,
        message: 'Only the owner of the agent, or of its node, may give it another path there.',
      })
    }
  }
  return { secrets, faults }
}

function gitTokenFaults({ git: { repo } }: AgentSpec, { name, hosts }: Secret): FieldIssue[] {
  const remote = httpsRemote(repo ?? '')
  const bind = `Bind it with \`paddock secret set ${name} --host ${remote?.host ?? 'HOST'}\`.`
  if (!remote && hosts.length === 0)
    return [
      {
        path: 'git.token',
        message: `With no https:// or SSH repo, the token needs a host of its own. ${bind}`,
      },
    ]
  // An SSH address does not say at which port the host serves HTTPS.
  const port = /^https:/i.test(repo ?? '') ? Number(remote?.port || 443) : null
  if (remote && hosts.length > 0 && !hosts.some((rule) => coversHost(rule, remote.hostname, port)))
    return [
      {
        path: 'git.token',
        message: `This secret is for ${hosts.join(', ')}, and the repo is elsewhere. ${bind}`,
      },
    ]
  return []
}
