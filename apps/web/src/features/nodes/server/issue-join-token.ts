import { audit } from '@/platform/audit'
import { isLoopbackUrl } from '@/platform/config'
import { newToken } from '@/platform/crypto/tokens'
import type { Scope } from '@/platform/scope'
import { INSTALL_PATH } from './install-script'

const LIFETIME_MS = 60 * 60_000

export interface IssuedJoinToken {
  id: string
  token: string
  expiresAt: string
  /** Installs the node's package, joins and runs. */
  command: string
  /** The server's address is a loopback one, so only this machine can join. */
  localOnly: boolean
}

export async function issueJoinToken(scope: Scope, ownerId: string): Promise<IssuedJoinToken> {
  const { token, hash } = newToken('join')
  const expiresAt = new Date(Date.now() + LIFETIME_MS)
  const { id } = await scope.transact(async (tx) => {
    await audit(tx, 'node.token', 'join token', { expiresAt: expiresAt.toISOString() })
    return tx.db.joinToken.create({ data: { teamId: tx.teamId, ownerId, tokenHash: hash, expiresAt } })
  })
  const { publicUrl } = scope.config
  return {
    id,
    token,
    expiresAt: expiresAt.toISOString(),
    command: `curl -fsSL ${publicUrl}${INSTALL_PATH} | PADDOCK_JOIN_TOKEN=${token} sh`,
    localOnly: isLoopbackUrl(publicUrl),
  }
}
