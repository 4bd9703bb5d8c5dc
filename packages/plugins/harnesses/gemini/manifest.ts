import type { HarnessManifest } from '@paddock/plugin-kit/harness'

export const manifest: HarnessManifest = {
  name: 'gemini',
  title: 'Gemini CLI',
  description: 'Google’s open-source coding agent, for Gemini models.',
  version: '0.72.0',
  apis: ['google-generate'],
  capabilities: { thinking: true, plans: true, images: true },
  install: { node: '>=20.16' },
  traces: ['/tmp/gemini-*'],
  state: ['.gemini'],
  check: {
    // It offers `write_todos` to the 2.x models alone.
    model: 'gemini-2.5-pro',
    plan: { tool: 'write_todos', input: { todos: [{ description: 'Count the sheep', status: 'pending' }] } },
  },
}
