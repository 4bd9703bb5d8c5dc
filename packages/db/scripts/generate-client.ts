import { execFileSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'

const prisma = createRequire(import.meta.url).resolve('prisma/build/index.js')
const schema = fileURLToPath(new URL('../prisma/schema', import.meta.url))

/** Writes Prisma's client into src/generated. */
export function generateClient(): void {
  execFileSync(process.execPath, [prisma, 'generate', '--no-hints', '--schema', schema], {
    stdio: 'pipe',
    env: {
      ...process.env,
      // Prisma would download its schema engine first, though `generate` never runs it. Any executable will do.
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: '1',
    },
  })
}
