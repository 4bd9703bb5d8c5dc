import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

/** These drive the built product, once on the embedded database and once on PostgreSQL with Redis. */
const INTEGRATION = ['e2e/{integration,faults}/*.test.ts']

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('apps/web/src', import.meta.url)) } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'unit', include: ['{apps,packages,scripts}/**/*.test.ts'] } },
      { extends: true, test: { name: 'embedded', include: INTEGRATION } },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: [...INTEGRATION, 'e2e/several-servers/*.test.ts'],
          // These test clients of the API and the node's proxy, to which the server is the same in either mode.
          exclude: [
            'e2e/integration/{cli-usage,cli-commands,cli-turns,cli-team,completions,secrets}.test.ts',
          ],
          env: { TEST_MODE: 'postgres' },
          globalSetup: 'e2e/support/shared-services.ts',
        },
      },
      // These install harnesses and run the conformance kit. `real` has the two that are too heavy for every run.
      ...['harnesses', 'real'].map((name) => ({
        extends: true as const,
        test: { name, include: [`e2e/${name}/*.test.ts`], testTimeout: 1_200_000 },
      })),
      {
        extends: true,
        // Each of these waits for npm to install, and some for a whole build too.
        test: {
          name: 'install',
          include: ['e2e/install/*.test.ts'],
          testTimeout: 480_000,
          hookTimeout: 480_000,
        },
      },
    ],
  },
})
