export { ProvidersScreen as default } from '@/features/providers/ui'
