import { manifest as builtin } from '@paddock/plugins/harnesses/builtin/manifest'
import { manifest as anthropic } from '@paddock/plugins/providers/anthropic/manifest'
import { manifest as google } from '@paddock/plugins/providers/google/manifest'
import { manifest as openaiCompatible } from '@paddock/plugins/providers/openai-compatible/manifest'
import { manifest as openai } from '@paddock/plugins/providers/openai/manifest'
import { manifest as practice } from '@paddock/plugins/providers/practice/manifest'
import type { Plugins } from '@/platform/plugins'

/** The only file in the server that names a plugin. */
export const plugins: Plugins = {
  harnesses: [builtin],
  providers: [
    { manifest: anthropic, load: () => import('@paddock/plugins/providers/anthropic/server') },
    { manifest: openai, load: () => import('@paddock/plugins/providers/openai/server') },
    { manifest: google, load: () => import('@paddock/plugins/providers/google/server') },
    { manifest: openaiCompatible, load: () => import('@paddock/plugins/providers/openai-compatible/server') },
    { manifest: practice, load: () => import('@paddock/plugins/providers/practice/server') },
  ],
}
