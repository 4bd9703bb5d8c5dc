export { NodesScreen as default } from '@/features/nodes/ui'
