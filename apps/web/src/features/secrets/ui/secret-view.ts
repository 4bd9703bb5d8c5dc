import type { Outputs } from '@/client/views'

export type SecretView = Outputs['secrets']['list'][number]

/** How a spec names a secret. */
export function referenceTo(name: string): string {
  return `\${secret:${name}}`
}
