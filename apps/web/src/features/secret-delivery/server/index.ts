export { recordSecretUse } from './record-use'
export { secretRoutes } from './release-secrets'
export { setSecretRouter } from './router'
