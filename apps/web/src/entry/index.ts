// The server bundle: what the CLI may call.
export { resetPassword } from './reset-password'
export { rotateKey } from './rotate-key'
export { type RunningServer, startServer } from './start-server'
