'use client'

export { inputTokensOf } from './input-tokens'
export { UsageScreen } from './usage-screen'
export { UsageTotals } from './usage-totals'
