export { AgentsScreen as default } from '@/features/agents/ui'
