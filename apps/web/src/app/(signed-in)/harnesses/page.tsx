export { HarnessesScreen as default } from '@/features/harnesses/ui'
