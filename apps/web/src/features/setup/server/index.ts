export { waitForOwner } from './first-owner'
export { prepareOwner } from './prepare-owner'
export { issueOwnerReset } from './reset-owner'
export { setupRouter } from './router'
