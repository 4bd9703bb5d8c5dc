export { NewAgentScreen as default } from '@/features/agents/ui'
