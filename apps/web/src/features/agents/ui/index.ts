'use client'

export { AgentActions } from './agent-actions'
export { AgentLogs } from './agent-logs'
export { AgentSettings } from './agent-settings'
export { AgentModel, AgentProblem, AgentStatus } from './agent-status'
export { AgentsScreen } from './agents-screen'
export { NetworkLog } from './network-log'
export { NewAgentScreen } from './new-agent-screen'
