export { ResetScreen as default } from '@/features/accounts/ui'
