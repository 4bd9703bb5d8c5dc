// Also read at run time, where no development dependency is installed.
import { fileURLToPath } from 'node:url'
import { PHASE_DEVELOPMENT_SERVER } from 'next/constants.js'

/**
 * @param {string} phase
 * @returns {import('next').NextConfig}
 */
export default function config(phase) {
  return {
    // Development must not overwrite the build that `paddock up` serves.
    distDir: phase === PHASE_DEVELOPMENT_SERVER ? '.next-dev' : '.next',
    turbopack: { root: fileURLToPath(new URL('../..', import.meta.url)) },
    // Next cannot drive TypeScript 7. `npm run typecheck` covers these files.
    typescript: { ignoreBuildErrors: true },
    images: { unoptimized: true },
    experimental: { preloadEntriesOnStart: false },
    poweredByHeader: false,
    devIndicators: false,
  }
}
