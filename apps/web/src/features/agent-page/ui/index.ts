'use client'

export { AgentScreen } from './agent-screen'
