import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'codex',
  title: 'Codex',
  description: 'OpenAI’s coding agent, on an API key or a ChatGPT plan.',
  version: '0.172.0',
  apis: ['openai-responses'],
  capabilities: { thinking: true, plans: true, images: true },
  install: { node: '>=20' },
  state: ['.codex/sessions', '.codex/paddock-instructions'],
  subscription: { title: 'ChatGPT Plus or Pro', hosts: ['auth.openai.com', 'chatgpt.com'] },
  check: {
    plan: { tool: 'update_plan', input: { plan: [{ step: 'Count the sheep', status: 'in_progress' }] } },
    write: "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: kit-written\n+Wool.\n*** End Patch\nEOF",
  },
}
