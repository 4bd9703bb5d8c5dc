import type { HarnessEntry } from '@paddock/plugin-kit/harness'
import type { ProviderEntry } from '@paddock/plugin-kit/provider'
import type { SandboxEntry } from '@paddock/plugin-kit/sandbox'
import { manifest as builtin } from '@paddock/plugins/harnesses/builtin/manifest'
import { manifest as anthropic } from '@paddock/plugins/providers/anthropic/manifest'
import { manifest as google } from '@paddock/plugins/providers/google/manifest'
import { manifest as openaiCompatible } from '@paddock/plugins/providers/openai-compatible/manifest'
import { manifest as openai } from '@paddock/plugins/providers/openai/manifest'
import { manifest as bubblewrap } from '@paddock/plugins/sandboxes/bubblewrap/manifest'

// The only file in the node that names a plugin.

export const sandboxes: SandboxEntry[] = [
  { manifest: bubblewrap, load: () => import('@paddock/plugins/sandboxes/bubblewrap/node') },
]

export const harnesses: HarnessEntry[] = [
  { manifest: builtin, load: () => import('@paddock/plugins/harnesses/builtin/node') },
]

/** For providers that run on this machine. */
export const providers: ProviderEntry[] = [
  { manifest: anthropic, load: () => import('@paddock/plugins/providers/anthropic/server') },
  { manifest: openai, load: () => import('@paddock/plugins/providers/openai/server') },
  { manifest: google, load: () => import('@paddock/plugins/providers/google/server') },
  { manifest: openaiCompatible, load: () => import('@paddock/plugins/providers/openai-compatible/server') },
]
