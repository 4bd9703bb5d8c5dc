'use client'

export { describeHalt } from './describe-halt'
export { NodesScreen } from './nodes-screen'
export { nodeProblem } from './node-problem'
