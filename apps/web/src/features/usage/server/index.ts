export { recordUsage } from './record-usage'
export { usageRouter } from './router'
export { usageOfTurn } from './usage-totals'
