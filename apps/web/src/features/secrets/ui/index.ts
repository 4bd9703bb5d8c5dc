'use client'

export { SecretsScreen } from './secrets-screen'
export { type SecretView, referenceTo } from './secret-view'
