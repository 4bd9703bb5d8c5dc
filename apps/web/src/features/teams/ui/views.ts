import type { Outputs } from '@/client/views'

export type Team = Outputs['teams']['current']
export type Member = Outputs['members']['list'][number]
export type Handover = Outputs['members']['remove']
export type Invited = Outputs['invitation']['describe']
