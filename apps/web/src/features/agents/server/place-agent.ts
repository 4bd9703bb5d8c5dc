import { PaddockError, isPaddockError } from '@paddock/contracts/errors'
import type { Node } from '@paddock/db/client'
import { findNode } from '@/features/nodes/server'
import { type PlacedProvider, findProvider } from '@/features/providers/server'
import type { MemberScope } from '@/platform/authz/authorize'
import type { PlacedAgent } from './find-agent'
import { sharedModelApi } from './model-api'
import type { ReadSpec } from './spec/read-spec'

/** Finds what a spec names, and checks that those things fit together. */
export async function placeAgent(
  scope: MemberScope,
  { spec, refuse }: ReadSpec,
  existing: PlacedAgent | null,
): Promise<{ node: Node; provider: PlacedProvider }> {
  const fault = (path: string, message: string): PaddockError => refuse([{ path, message }])
  const blame = (path: string) => (error: unknown) => {
    throw isPaddockError(error) ? fault(path, error.message) : error
  }

  const harnesses = scope.plugins.harnesses.map(({ name }) => name)
  if (!harnesses.includes(spec.harness))
    throw fault('harness', `Unknown harness. Use one of: ${harnesses.join(', ')}.`)
  const provider = await findProvider(scope, spec.model.provider).catch(blame('model.provider'))
  if (!sharedModelApi(scope.plugins, spec.harness, provider.kind)) {
    throw fault(
      'model.provider',
      `The ${spec.harness} harness cannot speak this provider's API. Pick another of either.`,
    )
  }

  const node = spec.node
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
  return { node, provider }
}

async function onlyNode({ db, actor }: MemberScope): Promise<Node> {
  const nodes = await db.node.findMany({ where: { ownerId: actor.id }, orderBy: { name: 'asc' } })
  if (nodes.length === 1 && nodes[0]) return nodes[0]
  throw new PaddockError(
    'invalid',
    nodes.length === 0
      ? 'You have no node to run it on. Add a machine first: `paddock node token` prints how.'
      : `You have several nodes, so name one: ${nodes.map(({ name }) => name).join(', ')}.`,
  )
}
