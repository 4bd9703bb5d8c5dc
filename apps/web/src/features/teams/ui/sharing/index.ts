export { Ownership, isUsable } from './ownership'
export { ShareButton } from './share-button'
