'use client'

export { HomeScreen } from './home-screen'
