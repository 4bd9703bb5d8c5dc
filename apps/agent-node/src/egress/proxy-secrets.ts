import type { Target } from './match-rules'

export interface Swap {
  name: string
  placeholder: string
  value: string
}

/** Both in PEM. */
export interface Certificate {
  key: string
  cert: string
}

/** What a sandbox's proxy knows of its secrets. Each answer is as of that moment. */
export interface ProxySecrets {
  /** Whether a secret is bound to the target. Without `tls`, only a loopback port that one names counts. */
  opens: (target: Target, tls: boolean) => boolean
  swapsFor: (target: Target, tls: boolean) => Promise<Swap[]>
  /** Every value that `swapsFor` has given, since a host may echo one that has since been replaced. */
  hidden: () => string[]
  used: (name: string, target: Target) => void
  certificateFor: (host: string) => Promise<Certificate>
  close: () => void
}
