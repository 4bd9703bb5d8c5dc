// With a name, writes the migration that the schema calls for. Without one, fails if it calls for any.
import { mkdir, mkdtemp, readFile, readdir, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { servePglite } from '../src/embedded/serve-pglite'
import { socketUrl } from '../src/embedded/socket-url'
import { migrate } from '../src/migrate'
import { diffSchema } from './schema-engine'

const SCHEMA = fileURLToPath(new URL('../prisma/schema', import.meta.url))
const MIGRATIONS = fileURLToPath(new URL('../prisma/migrations', import.meta.url))

async function missingSql(): Promise<string | null> {
  const paths = await readdir(SCHEMA)
  const files = await Promise.all(
    paths.map(async (path) => ({ path, content: await readFile(join(SCHEMA, path), 'utf8') })),
  )
  const socketDir = await mkdtemp(join(tmpdir(), 'paddock-'))
  const close = await servePglite({ socketDir })
  try {
    await migrate(socketUrl(socketDir), MIGRATIONS)
    return await diffSchema(socketUrl(socketDir), files)
  } finally {
    await close()
    await rm(socketDir, { recursive: true })
  }
}

const [name] = process.argv.slice(2)
const sql = await missingSql()
if (sql === null) {
  console.log('The migrations match the schema.')
} else if (name) {
  const folder = join(MIGRATIONS, `${new Date().toISOString().replaceAll(/\D/g, '').slice(0, 14)}_${name}`)
  await mkdir(folder)
  await writeFile(join(folder, 'migration.sql'), sql)
  console.log(`Wrote ${folder}`)
} else {
  console.error(`${sql}\nThe schema has changes that no migration makes. Run: npm run db:migration -- NAME`)
  process.exitCode = 1
}
