import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'opencode',
  title: 'OpenCode',
  description: 'An open-source coding agent that works with any provider’s models.',
  version: '1.19.5',
  apis: ['openai-chat', 'anthropic-messages', 'openai-responses', 'google-generate'],
  capabilities: { thinking: true, plans: true, images: true },
  traces: ['/tmp/opencode'],
  state: ['.local/share/opencode'],
  check: {
    plan: {
      tool: 'todowrite',
      input: { todos: [{ content: 'Count the sheep', status: 'pending', priority: 'high' }] },
    },
  },
}
