import type * as Tls from 'node:tls'

/** Stands for NODE_EXTRA_CA_CERTS, which Node reads only as a process starts. */
export const trusted: string[] = []

/** For `vi.mock('node:tls')`. Certificates are still checked, against `trusted`. */
export function trustingTls(tls: typeof Tls) {
  return { ...tls, connect: (options: Tls.ConnectionOptions) => tls.connect({ ca: trusted, ...options }) }
}
