export { acceptNodes } from './accept-nodes'
export { nudgeNodeJob } from './downlink'
export { loseNodeJob, markAllOffline } from './presence'
export { revokeNode, revokeNodeRouter } from './revoke-node'
