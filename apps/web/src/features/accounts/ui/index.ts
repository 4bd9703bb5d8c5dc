'use client'

export { AccountScreen } from './account-screen'
export { DeviceScreen } from './device-screen'
export { LinkGate } from './link-gate'
export { NewPasswordField } from './new-password-field'
export { ResetScreen } from './reset-screen'
export { signInAndGo, signOutAndGo } from './sign-in'
export { SignInScreen } from './sign-in-screen'
