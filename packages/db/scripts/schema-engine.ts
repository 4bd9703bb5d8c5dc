import { readFile } from 'node:fs/promises'
import { PrismaPg } from '@prisma/adapter-pg'
import { ColumnTypeEnum, bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils'
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg'
import pg from 'pg'

export interface SchemaFile {
  path: string
  content: string
}

const OID = { char: 18, text: 25, charArray: 1002, nameArray: 1003, textArray: 1009 }
/** Catalogue types that Prisma's adapter cannot decode, and the ordinary types that read the same. */
const READ_AS: Record<number, number> = {
  [OID.char]: OID.text,
  [OID.charArray]: OID.textArray,
  [OID.nameArray]: OID.textArray,
}

/** The SQL that would bring the database at `url` to the schema, or null if it is there already. */
export async function diffSchema(url: string, files: SchemaFile[]): Promise<string | null> {
  await instantiateEngine()
  const pool = new pg.Pool({ connectionString: url, max: 1 })
  try {
    const engine = await bindings.SchemaEngine.new(
      { datamodels: files.map(({ path, content }) => [path, content]) },
      () => {},
      bindMigrationAwareSqlAdapterFactory(catalogueAdapter(pool)),
    )
    const { exitCode, stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    })
    return exitCode === 0 ? null : (stdout ?? '')
  } finally {
    await pool.end()
  }
}

async function instantiateEngine(): Promise<void> {
  const glue = import.meta.resolve('@prisma/schema-engine-wasm/schema_engine_bg')
  const wasm = await readFile(new URL('schema_engine_bg.wasm', glue))
  const imports = { './schema_engine_bg.js': bindings } as unknown as WebAssembly.Imports
  const { instance } = await WebAssembly.instantiate(wasm, imports)
  const { __wbg_set_wasm: attach } = bindings as unknown as { __wbg_set_wasm: (exports: unknown) => void }
  attach(instance.exports)
  ;(instance.exports.__wbindgen_start as () => void)()
}

/** Prisma's pg adapter, taught the types that the engine meets in Postgres's own catalogue. */
function catalogueAdapter(pool: pg.Pool): PrismaPg {
  const charColumns = new Map<string, boolean[]>()
  const query = pool.query.bind(pool)
  const queryCatalogue = async (config: pg.QueryConfig, values?: unknown[]): Promise<pg.QueryResult> => {
    const parsers = config.types ?? pg.types
    const types = {
      getTypeParser: (oid: number): unknown => parsers.getTypeParser(READ_AS[oid] ?? oid, 'text'),
    }
    const result = await query({ ...config, types } as pg.QueryConfig, values)
    charColumns.set(
      config.text,
      result.fields.map((field) => field.dataTypeID === OID.char),
    )
    for (const field of result.fields) field.dataTypeID = READ_AS[field.dataTypeID] ?? field.dataTypeID
    return result
  }
  const factory = new PrismaPg(Object.assign(pool, { query: queryCatalogue }))

  const connect = factory.connect.bind(factory)
  factory.connect = async () => {
    const adapter = await connect()
    const queryRaw = adapter.queryRaw.bind(adapter)
    adapter.queryRaw = async (request) => {
      const result = await queryRaw(request)
      const isChar = charColumns.get(request.sql) ?? []
      const columnTypes = result.columnTypes.map((type, index) =>
        isChar[index] ? ColumnTypeEnum.Character : type,
      )
      return { ...result, columnTypes }
    }
    return adapter
  }
  return factory
}
