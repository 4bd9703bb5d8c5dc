import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'claude',
  title: 'Claude Code',
  description: 'Anthropic’s coding agent, on an API key or a Claude plan.',
  version: '2.1.318',
  apis: ['anthropic-messages'],
  capabilities: { thinking: true, plans: true, images: true },
  install: { node: '>=22' },
  traces: ['/tmp/claude-*'],
  state: ['.claude/projects'],
  subscription: { title: 'Claude Pro or Max', hosts: ['api.anthropic.com', 'platform.claude.com'] },
  check: {
    plan: {
      tool: 'TodoWrite',
      input: { todos: [{ content: 'Count the sheep', activeForm: 'Count the sheep', status: 'pending' }] },
    },
  },
}
