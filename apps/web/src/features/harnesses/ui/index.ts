'use client'

export { AgentInstall } from './agent-install'
export { HarnessesScreen } from './harnesses-screen'
export { SubscriptionPanel } from './subscription-panel'
