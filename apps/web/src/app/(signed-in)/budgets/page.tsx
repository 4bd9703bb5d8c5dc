export { BudgetsScreen as default } from '@/features/budgets/ui'
