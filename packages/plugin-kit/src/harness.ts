import type { ModelApi } from '@paddock/contracts/model'
import type { Manifest, PluginEntry } from './define-plugin'
import type { Program } from './sandbox'

/** All that a harness is told when its thread wakes. Paths and URLs are as seen inside the sandbox. */
export interface HarnessLaunch {
  model: {
    api: ModelApi
    /** An origin. The API's usual paths go after it: `/v1/messages`, `/v1beta/models/...`. */
    url: string
    /** A placeholder, good for this sandbox only. */
    key: string
    name: string
    maxOutputTokens: number | undefined
  }
  /** To be added to the harness's own system prompt. */
  instructions: string
  /** A folder that is this thread's alone and survives sleep. */
  stateDir: string
  toolTimeoutMs: number
}

export interface Harness {
  /** The ACP program to run. Its `env` is added to the sandbox's. */
  launch: (launch: HarnessLaunch) => Program
}

export interface HarnessHost {
  /** The Node.js binary that runs the node. */
  runtime: string
  /** The folder that holds Paddock's own bundles. */
  bundles: string
}

export interface HarnessManifest extends Manifest {
  apis: ModelApi[]
  /** Why it cannot run in the sandbox, if it cannot. A team's policy can forbid such a harness. */
  unsandboxed?: string
}

export type HarnessEntry = PluginEntry<HarnessManifest, HarnessHost, Harness>
