import { PaddockError } from '@paddock/contracts/errors'
import type { Caller } from '@/platform/authz/actors'
import { hashToken } from '@/platform/crypto/tokens'
import type { Platform } from '@/platform/platform'

const TOUCH_EVERY_MS = 60_000

function refusal(fault: string): PaddockError {
  return new PaddockError(
    'unauthenticated',
    `This API token ${fault}. Make a new one with \`paddock token create\`.`,
  )
}

export async function identifyToken({ db }: Platform, token: string, address: string): Promise<Caller> {
  const found = await db.apiToken.findUnique({
    where: { tokenHash: hashToken(token) },
    include: { member: { include: { user: true, team: true } } },
  })
  const now = new Date()
  if (!found) throw refusal('is unknown here, or its owner has left the team')
  if (found.revokedAt) throw refusal('was revoked')
  if (found.expiresAt <= now) throw refusal('has expired')

  if (now.getTime() - (found.lastUsedAt?.getTime() ?? 0) > TOUCH_EVERY_MS) {
    await db.apiToken.updateMany({ where: { id: found.id }, data: { lastUsedAt: now } })
  }
  const { user, team, role } = found.member
  return {
    credentialId: found.id,
    token: { name: found.name, scope: found.scope },
    address,
    user: { id: user.id, name: user.name, email: user.email },
    team: { id: team.id, name: team.name, role },
  }
}
