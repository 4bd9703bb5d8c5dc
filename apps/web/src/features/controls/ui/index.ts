'use client'

export { EmergencyStop } from './emergency-stop'
export { TeamStop, TeamStopBanner } from './team-stop'
