export { Shell as default } from '@/features/shell/ui'
