'use client'

export { NodesScreen } from './nodes-screen'
export { nodeProblem } from './node-problem'
