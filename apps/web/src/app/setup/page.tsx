export { SetupScreen as default } from '@/features/setup/ui'
