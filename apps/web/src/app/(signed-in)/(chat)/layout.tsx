export { WithThreadList as default } from '@/features/chat/ui'
