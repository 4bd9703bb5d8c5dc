export { ThreadsScreen as default } from '@/features/chat/ui'
