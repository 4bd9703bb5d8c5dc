export { NewThreadScreen as default } from '@/features/chat/ui'
