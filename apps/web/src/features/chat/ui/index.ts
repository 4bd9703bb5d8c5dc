'use client'

export { NewThreadScreen } from './new-thread-screen'
export { ThreadScreen } from './thread-screen'
export { ThreadsScreen } from './threads-screen'
export { WithThreadList } from './with-thread-list'
