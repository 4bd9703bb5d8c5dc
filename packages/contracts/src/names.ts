import { z } from 'zod'

/** The name of an agent, a node or a provider. Letter case and surrounding spaces make no difference. */
export const nameSchema = z
  .string()
  .trim()
  .toLowerCase()
  .normalize('NFC')
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,62}$/u,
    'Use 1 to 63 letters, digits, dots, dashes or underscores, starting with a letter or digit.',
  )

/** One line of free text, such as a person's or a thread's name. */
export const labelSchema = z
  .string()
  .trim()
  .normalize('NFC')
  .min(1, 'Enter a name.')
  .max(120, 'Use at most 120 characters.')
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'Use one line of plain text.')

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, 'Enter an email address.')

/** Ids are made by Paddock. They name folders on nodes, so they never hold a dot or a slash. */
export const idSchema = z.string().regex(/^[\w-]{1,64}$/, 'That is not an id.')
