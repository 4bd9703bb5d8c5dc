import { existsSync } from 'node:fs'
import { normalize } from 'node:path'

/** This Node.js binary and its shared libraries, which conda, Homebrew and Nix keep outside /usr. */
export function runtimeFiles(): string[] {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] }
  const files = [process.execPath, ...sharedObjects].filter(
    (file) => file.startsWith('/') && existsSync(file),
  )
  return files.map((file) => normalize(file))
}
