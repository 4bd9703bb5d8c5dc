export { ApprovalsScreen as default } from '@/features/approvals/ui'
