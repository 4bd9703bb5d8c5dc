export { haltNodesOf } from './halt-nodes'
export { haltsRouter, setPolicyRouter } from './router'
