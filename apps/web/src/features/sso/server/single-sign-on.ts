import type { SingleSignOn } from '@/features/accounts/server'
import { canMail } from '@/platform/mail'
import type { Platform } from '@/platform/platform'
import { openProcedure, router } from '@/platform/trpc'
import { type Vouched, ssoProviders } from './providers'
import { signInVouched } from './sign-in-vouched'

export function singleSignOn(platform: Platform): SingleSignOn {
  return {
    providers: ssoProviders(platform.config.settings),
    async signIn(user, client, signedInAs) {
      // next-auth hands back what the provider's own `profile` made.
      const outcome = await signInVouched(platform, user as Vouched, client, signedInAs)
      if ('token' in outcome) return outcome
      platform.log.info({ refusal: outcome.refusal, address: client.address }, 'A single sign-on was refused')
      return { redirect: `${platform.config.publicUrl}/sign-in?error=${outcome.refusal}` }
    },
  }
}

export const ssoRouter = router({
  methods: openProcedure('it says only what the sign-in page shows').query(({ ctx }) => {
    const { config } = ctx.visit.platform
    return {
      passwords: config.settings.PADDOCK_PASSWORDS,
      /** A forgotten password can be reset by mail. */
      mail: canMail(config),
      providers: ssoProviders(config.settings).map(({ id, name }) => ({ id, name })),
    }
  }),
})
