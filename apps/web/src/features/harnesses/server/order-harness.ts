import { PaddockError, ProblemError } from '@paddock/contracts/errors'
import type { OutsideHarness, SignedManifest } from '@paddock/contracts/outside-harness'
import { CAPABILITIES } from '@paddock/contracts/protocol/capabilities'
import type { Node } from '@paddock/db/client'
import { onlyNode, teamHarnesses, tooOld } from '@/features/agents/server'
import { findNodeToUse, nodeCan } from '@/features/nodes/server'
import type { MemberScope } from '@/platform/authz/authorize'
import { fromJson } from '@/platform/db/json'

/** What a node has to be told in order to install a harness. */
export async function orderFor(
  scope: MemberScope,
  name: string,
): Promise<{ name: string; outside?: OutsideHarness }> {
  const added = await scope.db.harness.findFirst({ where: { name } })
  if (added) return { name, outside: { url: added.url, signed: fromJson<SignedManifest>(added.signed) } }
  if (scope.plugins.harnesses.some((own) => own.name === name)) return { name }
  const names = (await teamHarnesses(scope)).map(({ manifest }) => manifest.name).join(', ')
  throw new PaddockError('not_found', `There is no harness named "${name}". Use one of: ${names}.`)
}

/** The named node, or else the caller's only one. */
export async function nodeForHarness(scope: MemberScope, name: string | undefined): Promise<Node> {
  const node = name ? await findNodeToUse(scope, name) : await onlyNode(scope)
  if (!nodeCan(node, CAPABILITIES.harnesses)) throw new ProblemError(tooOld(node.name, 'other harnesses'))
  return node
}
