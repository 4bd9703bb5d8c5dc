import { PaddockError, isPaddockError } from '@paddock/contracts/errors'
import type { Node, Secret } from '@paddock/db/client'
import { findNode } from '@/features/nodes/server'
import { type PlacedProvider, findProvider } from '@/features/providers/server'
import type { TeamPolicy } from '@/features/teams/server'
import type { MemberScope } from '@/platform/authz/authorize'
import { heldBy } from '@/platform/authz/grants'
import { harnessFaults } from './check-harness'
import { checkRights } from './check-rights'
import type { PlacedAgent } from './find-agent'
import { teamHarnesses } from './harness-of'
import { policyFaults } from './policy'
import type { ReadSpec } from './spec/read-spec'

/** Finds what a spec names, and checks that those things fit together and may be used. */
export async function placeAgent(
  scope: MemberScope,
  { spec, refuse }: ReadSpec,
  existing: PlacedAgent | null,
  policy: TeamPolicy,
): Promise<{ node: Node; provider: PlacedProvider; secrets: Secret[]; harnessId: string | null }> {
  const fault = (path: string, message: string): PaddockError => refuse([{ path, message }])
  const blame = (path: string) => (error: unknown) => {
    throw isPaddockError(error) ? fault(path, error.message) : error
  }

  const harnesses = await teamHarnesses(scope)
  const { manifest: harness, id: harnessId = null } =
    harnesses.find(({ manifest }) => manifest.name === spec.harness) ?? {}
  if (!harness)
    throw fault(
      'harness',
      `Unknown harness. Use one of: ${harnesses.map(({ manifest }) => manifest.name).join(', ')}.`,
    )

  // Someone who may configure an agent need not be able to see what it already has.
  const provider =
    existing?.provider.name === spec.model.provider
      ? await scope.db.provider.findUniqueOrThrow({
          where: { id: existing.providerId },
          include: { node: true },
        })
      : await findProvider(scope, spec.model.provider).catch(blame('model.provider'))
  const misfits = harnessFaults(scope.plugins, spec, harness, provider.kind)
  if (misfits.length > 0) throw refuse(misfits)

  const node =
    spec.node && spec.node !== existing?.node?.name
      ? await findNode(scope, spec.node).catch(blame('node'))
      : (existing?.node ?? (await onlyNode(scope).catch(blame('node'))))
  if (existing?.node && existing.node.id !== node.id) {
    throw fault(
      'node',
      `This agent's files are on ${existing.node.name}. To work on ${node.name}, create another agent there.`,
    )
  }
  if (provider.onNode && provider.nodeId !== node.id) {
    const where = provider.node ? `node ${provider.node.name}` : 'a node that was revoked'
    throw fault(
      'model.provider',
      `This provider runs on ${where}, and only agents there can use it. Pick another provider or node.`,
    )
  }

  const { secrets, faults } = await checkRights(scope, { spec, node, provider, existing })
  faults.push(...policyFaults(spec, harness, policy))
  if (faults.length > 0) throw refuse(faults)
  return { node, provider, secrets, harnessId }
}

/** The caller's own node, or for someone who has none, the one that is shared with them. */
export async function onlyNode({ db, actor }: MemberScope): Promise<Node> {
  const usable = await db.node.findMany({ where: heldBy(actor.id, 'use'), orderBy: { name: 'asc' } })
  const own = usable.filter(({ ownerId }) => ownerId === actor.id)
  const nodes = own.length > 0 ? own : usable
  if (nodes.length === 1 && nodes[0]) return nodes[0]
  throw new PaddockError(
    'invalid',
    nodes.length === 0
      ? 'You have no node to run it on. Add a machine first: `paddock node token` prints how. Or have a teammate share one.'
      : `You have several nodes, so name one: ${nodes.map(({ name }) => name).join(', ')}.`,
  )
}
