export { ThreadScreen as default } from '@/features/chat/ui'
