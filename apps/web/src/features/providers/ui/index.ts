'use client'

export { ProvidersScreen } from './providers-screen'
export { SCRIPT_LABEL, ScriptBadge, ScriptHint } from './script-label'
export { SubscriptionWarning } from './subscription-warning'
