import { definePlugin } from '@paddock/plugin-kit/define-plugin'
import type { Harness, HarnessHost } from '@paddock/plugin-kit/harness'
import lock from './lock.json'

export default definePlugin((_host: HarnessHost): Harness => ({
  install: () => [{ kind: 'npm', lock }],
  launch: ({ node, install, model }) => ({
    command: [node, `${install}/node_modules/@agentclientprotocol/claude-agent-acp/dist/index.js`],
    env: {
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: model.key,
      ANTHROPIC_MODEL: model.name,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ENABLE_TOOL_SEARCH: 'false',
    },
  }),
  session: () => ({ mode: 'default' }),
}))
