export { AgentScreen as default } from '@/features/agent-page/ui'
