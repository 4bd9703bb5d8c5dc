export { waitForOwner } from './first-owner'
export { type ResetRequest, issueReset } from './issue-reset'
export { prepareOwner } from './prepare-owner'
export { setupRouter } from './router'
