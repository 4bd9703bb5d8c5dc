import type { inferRouterOutputs } from '@trpc/server'
import type { ApiRouter } from '@/entry/api-router'

export type Outputs = inferRouterOutputs<ApiRouter>

export type Me = Outputs['account']['me']
export type Permission = Me['permissions'][number]
export type AgentView = Outputs['agents']['get']
export type HarnessView = Outputs['harnesses']['list'][number]
export type NodeView = Outputs['nodes']['list'][number]
export type ProviderView = Outputs['providers']['list'][number]
export type ThreadView = Outputs['threads']['get']
