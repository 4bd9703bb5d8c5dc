export { UsageScreen as default } from '@/features/usage/ui'
