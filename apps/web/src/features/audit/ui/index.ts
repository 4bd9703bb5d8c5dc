'use client'

export { AuditScreen } from './audit-screen'
