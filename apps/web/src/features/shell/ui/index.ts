'use client'

export { CrashScreen, NotFoundScreen } from './dead-ends'
export { Shell } from './shell'
