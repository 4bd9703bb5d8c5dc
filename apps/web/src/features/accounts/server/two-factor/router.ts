import { PaddockError } from '@paddock/contracts/errors'
import type { User } from '@paddock/db/client'
import { z } from 'zod'
import type { Caller } from '@/platform/authz/actors'
import { fieldError } from '@/platform/field-error'
import type { Platform } from '@/platform/platform'
import { accountProcedure, router } from '@/platform/trpc'
import { auditAccount } from '../audit-account'
import { confirmPassword } from '../check-password'
import { checkCode } from './check-code'
import { NO_TWO_FACTOR, hashRecoveryCode, newRecoveryCodes, newTotp, stepOf } from './totp'

const withCode = z.object({ code: z.string().max(100) })

async function confirmCode(platform: Platform, caller: Caller, code: string): Promise<User> {
  const user = await platform.db.user.findUniqueOrThrow({ where: { id: caller.user.id } })
  if (user.totpStep === null) throw new PaddockError('conflict', 'Two-factor sign-in is off.')
  await checkCode(platform, user, code, caller.address)
  return user
}

export const twoFactorRouter = router({
  /** Nothing changes for sign-in until `confirm` proves that the authenticator has the secret. */
  begin: accountProcedure
    .input(z.object({ password: z.string().max(1024) }))
    .mutation(async ({ ctx: { platform, caller }, input }) => {
      await confirmPassword(platform, caller, input.password, 'password')
      const { sealed, secret, uri } = newTotp(platform.cipher, caller.user)
      const { count } = await platform.db.user.updateMany({
        where: { id: caller.user.id, totpStep: null },
        data: { sealedTotp: sealed },
      })
      if (count === 0)
        throw new PaddockError('conflict', 'Two-factor sign-in is on already. Turn it off first.')
      return { secret, uri }
    }),

  confirm: accountProcedure.input(withCode).mutation(async ({ ctx: { platform, caller }, input }) => {
    const { id } = caller.user
    const recoveryCodes = newRecoveryCodes()
    await platform.db.$transaction(async (tx) => {
      const { sealedTotp } = (await tx.user.findUnique({ where: { id, totpStep: null } })) ?? {}
      if (!sealedTotp)
        throw new PaddockError('conflict', 'No set-up of two-factor sign-in is waiting. Begin again.')
      const totpStep = stepOf(platform.cipher, id, sealedTotp, input.code)
      if (totpStep === null)
        throw fieldError('code', 'That code is wrong. Check your device’s clock, and try again.')
      const recoveryHashes = recoveryCodes.map(hashRecoveryCode)
      await tx.user.update({ where: { id }, data: { sealedTotp, totpStep, recoveryHashes } })
      await auditAccount(tx, { userId: id, address: caller.address }, 'account.two_factor_on')
    })
    return { recoveryCodes }
  }),

  /** The earlier recovery codes stop working. */
  renewCodes: accountProcedure.input(withCode).mutation(async ({ ctx: { platform, caller }, input }) => {
    const { id } = await confirmCode(platform, caller, input.code)
    const recoveryCodes = newRecoveryCodes()
    await platform.db.$transaction(async (tx) => {
      await tx.user.update({ where: { id }, data: { recoveryHashes: recoveryCodes.map(hashRecoveryCode) } })
      await auditAccount(tx, { userId: id, address: caller.address }, 'account.new_recovery_codes')
    })
    return { recoveryCodes }
  }),

  turnOff: accountProcedure.input(withCode).mutation(async ({ ctx: { platform, caller }, input }) => {
    const { id } = await confirmCode(platform, caller, input.code)
    await platform.db.$transaction(async (tx) => {
      await tx.user.update({ where: { id }, data: NO_TWO_FACTOR })
      await auditAccount(tx, { userId: id, address: caller.address }, 'account.two_factor_off')
    })
  }),
})
