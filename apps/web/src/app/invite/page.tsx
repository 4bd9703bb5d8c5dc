export { InviteScreen as default } from '@/features/teams/ui'
