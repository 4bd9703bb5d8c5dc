export { AuditScreen as default } from '@/features/audit/ui'
