import type { HarnessEntry } from '@paddock/plugin-kit/harness'
import type { ProviderEntry } from '@paddock/plugin-kit/provider'
import type { SandboxEntry } from '@paddock/plugin-kit/sandbox'
import { manifest as builtin } from '@paddock/plugins/harnesses/builtin/manifest'
import { manifest as claude } from '@paddock/plugins/harnesses/claude/manifest'
import { manifest as codex } from '@paddock/plugins/harnesses/codex/manifest'
import { manifest as deepseek } from '@paddock/plugins/harnesses/deepseek/manifest'
import { manifest as gemini } from '@paddock/plugins/harnesses/gemini/manifest'
import { manifest as hermes } from '@paddock/plugins/harnesses/hermes/manifest'
import { manifest as openclaw } from '@paddock/plugins/harnesses/openclaw/manifest'
import { manifest as opencode } from '@paddock/plugins/harnesses/opencode/manifest'
import { manifest as anthropic } from '@paddock/plugins/providers/anthropic/manifest'
import { manifest as google } from '@paddock/plugins/providers/google/manifest'
import { manifest as openaiCompatible } from '@paddock/plugins/providers/openai-compatible/manifest'
import { manifest as openai } from '@paddock/plugins/providers/openai/manifest'
import { manifest as bubblewrap } from '@paddock/plugins/sandboxes/bubblewrap/manifest'
import { manifest as none } from '@paddock/plugins/sandboxes/none/manifest'
import { manifest as sandboxRuntime } from '@paddock/plugins/sandboxes/sandbox-runtime/manifest'

// The only file in the node that names a plugin.

export const sandboxes: SandboxEntry[] = [
  { manifest: bubblewrap, load: () => import('@paddock/plugins/sandboxes/bubblewrap/node') },
  { manifest: sandboxRuntime, load: () => import('@paddock/plugins/sandboxes/sandbox-runtime/node') },
]

/** Only ever for a harness whose need of it the machine's owner has allowed. */
export const noSandbox: SandboxEntry = {
  manifest: none,
  load: () => import('@paddock/plugins/sandboxes/none/node'),
}

export const harnesses: HarnessEntry[] = [
  { manifest: builtin, load: () => import('@paddock/plugins/harnesses/builtin/node') },
  { manifest: claude, load: () => import('@paddock/plugins/harnesses/claude/node') },
  { manifest: codex, load: () => import('@paddock/plugins/harnesses/codex/node') },
  { manifest: openclaw, load: () => import('@paddock/plugins/harnesses/openclaw/node') },
  { manifest: hermes, load: () => import('@paddock/plugins/harnesses/hermes/node') },
  { manifest: deepseek, load: () => import('@paddock/plugins/harnesses/deepseek/node') },
  { manifest: opencode, load: () => import('@paddock/plugins/harnesses/opencode/node') },
  { manifest: gemini, load: () => import('@paddock/plugins/harnesses/gemini/node') },
]

/** For providers that run on this machine. */
export const providers: ProviderEntry[] = [
  { manifest: anthropic, load: () => import('@paddock/plugins/providers/anthropic/server') },
  { manifest: openai, load: () => import('@paddock/plugins/providers/openai/server') },
  { manifest: google, load: () => import('@paddock/plugins/providers/google/server') },
  { manifest: openaiCompatible, load: () => import('@paddock/plugins/providers/openai-compatible/server') },
]
