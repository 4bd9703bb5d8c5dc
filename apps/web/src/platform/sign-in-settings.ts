import { z } from 'zod'

const webUrl = z
  .url({ protocol: /^https?$/, error: 'must be a URL that starts with https://' })
  .transform((url) => url.replace(/(?:\/\.well-known\/openid-configuration)?\/*$/, ''))
const word = z.string().trim().optional()

export const signInSettings = {
  PADDOCK_OIDC_ISSUER: webUrl.optional(),
  PADDOCK_OIDC_CLIENT_ID: word,
  PADDOCK_OIDC_CLIENT_SECRET: word,
  PADDOCK_OIDC_NAME: z.string().trim().default('single sign-on'),
  PADDOCK_GITHUB_CLIENT_ID: word,
  PADDOCK_GITHUB_CLIENT_SECRET: word,
  PADDOCK_GITHUB_URL: webUrl.default('https://github.com'),
  PADDOCK_GOOGLE_CLIENT_ID: word,
  PADDOCK_GOOGLE_CLIENT_SECRET: word,
  PADDOCK_SSO_DOMAINS: z
    .string()
    .default('')
    .transform((list) =>
      list
        .toLowerCase()
        .split(/[\s,@]+/)
        .filter(Boolean),
    )
    .refine(
      (domains) => domains.every((domain) => /^[a-z\d-]+(?:\.[a-z\d-]+)+$/.test(domain)),
      'must list whole domains, such as "example.com, example.org"',
    ),
  PADDOCK_PASSWORDS: z.string().trim().pipe(z.stringbool('must be on or off')).default(true),
}

type SignInSettings = z.infer<z.ZodObject<typeof signInSettings>>

const GROUPS: (keyof SignInSettings)[][] = [
  ['PADDOCK_OIDC_ISSUER', 'PADDOCK_OIDC_CLIENT_ID', 'PADDOCK_OIDC_CLIENT_SECRET'],
  ['PADDOCK_GITHUB_CLIENT_ID', 'PADDOCK_GITHUB_CLIENT_SECRET'],
  ['PADDOCK_GOOGLE_CLIENT_ID', 'PADDOCK_GOOGLE_CLIENT_SECRET'],
]

/** Settings that are each right and do not work together. */
export function signInFaults(settings: SignInSettings): string[] {
  const begun = GROUPS.filter((names) => names.some((name) => settings[name]))
  if (begun.length === 0 && !settings.PADDOCK_PASSWORDS) {
    return ['PADDOCK_PASSWORDS is off and no single sign-on is set up, so nobody could sign in.']
  }
  return begun.flatMap((names) =>
    names
      .filter((name) => !settings[name])
      .map((name) => `${name} must be set, since ${names.find((other) => settings[other])} is.`),
  )
}
