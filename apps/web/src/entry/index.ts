// The server bundle: what the CLI may call.
export { resetOwner } from './reset-owner'
export { type RunningServer, startServer } from './start-server'
