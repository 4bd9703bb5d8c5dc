'use client'

export { SetupScreen } from './setup-screen'
