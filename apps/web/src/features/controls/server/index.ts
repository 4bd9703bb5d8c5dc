export { haltNodesOf } from './halt-nodes'
export { pauseAgent } from './pause-agent'
export { haltsRouter, setPolicyRouter } from './router'
