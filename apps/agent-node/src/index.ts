// The node bundle: what the CLI may call. Each takes `PADDOCK_HOME` first.
export { type NodeFacts, inspectNode } from './inspect-node'
export { joinServer } from './link/join-server'
export { changeLends } from './change-lends'
export { type LinkState, runNode } from './run-node'
export { allowNeeds, checkHere, installHere, listHere, readNeeds } from './harnesses/on-this-machine'
