import type { HarnessLaunch } from '@paddock/plugin-kit/harness'

/** A subagent's questions never reach ACP, the gateway strips Google's search, and the bridge has no resources. */
const TOOLS_OFF = ['invoke_agent', 'google_web_search', 'list_mcp_resources', 'read_mcp_resource']

/** Gemini CLI expands `$NAME` in every string here, so none holds a user's text. */
export function settingsFor({ model, bridge, toolTimeoutMs }: HarnessLaunch): object {
  const { maxOutputTokens } = model
  return {
    general: {
      enableAutoUpdate: false,
      enableAutoUpdateNotification: false,
      plan: { enabled: false },
      sessionRetention: { enabled: false },
      topicUpdateNarration: false,
    },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: { auth: { selectedType: 'gemini-api-key' }, disableYoloMode: true, disableAlwaysAllow: true },
    hooksConfig: { enabled: false },
    context: { fileName: ['GEMINI.md', 'AGENTS.md'] },
    model: { disableLoopDetection: true, skipNextSpeakerCheck: true },
    modelConfigs: {
      customOverrides: [
        { match: { overrideScope: 'core' }, modelConfig: { generateContentConfig: { maxOutputTokens } } },
      ],
    },
    tools: {
      exclude: TOOLS_OFF,
      sandbox: false,
      disableLLMCorrection: true,
      shell: { enableInteractiveShell: false, inactivityTimeout: Math.ceil(toolTimeoutMs / 1000) },
    },
    // Without `directWebFetch`, Google's servers do the fetching, and the agent's network rules would not apply.
    experimental: { enableAgents: false, autoMemory: false, directWebFetch: true },
    mcpServers: {
      [bridge.name]: {
        httpUrl: bridge.url,
        headers: { Authorization: `Bearer ${bridge.token}` },
        timeout: bridge.timeoutMs,
      },
    },
  }
}
