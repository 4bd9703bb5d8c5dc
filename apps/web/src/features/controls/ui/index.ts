'use client'

export { EmergencyStop } from './emergency-stop'
