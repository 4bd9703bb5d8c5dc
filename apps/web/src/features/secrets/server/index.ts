export { findSecret } from './find-secret'
export { secretsRouter } from './router'
export { openValue, resealSecrets } from './sealed-value'
export { setSecretSchema, storeSecret } from './store-secret'
