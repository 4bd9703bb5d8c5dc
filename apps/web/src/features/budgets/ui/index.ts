'use client'

export { BudgetsScreen } from './budgets-screen'
export { type Budget, capWarnings } from './cap-warnings'
