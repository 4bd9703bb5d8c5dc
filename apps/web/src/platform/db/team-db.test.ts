import { Prisma } from '@paddock/db/client'
import { startTestDatabase } from '@paddock/db/test-support/test-database'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { UNSCOPED_MODELS, teamClient } from './team-db'

let database: Awaited<ReturnType<typeof startTestDatabase>>
let db: typeof database.db
const node = (teamId: string, name: string) => ({
  id: name,
  teamId,
  ownerId: 'owner',
  name,
  credentialHash: name,
})

beforeAll(async () => {
  database = await startTestDatabase()
  db = database.db
  await db.team.createMany({ data: ['ours', 'theirs'].map((id) => ({ id, name: id })) })
  await db.node.createMany({ data: [node('ours', 'mine'), node('theirs', 'yours')] })
})
afterAll(() => database.close())

it('gives every table a team, but for those about a person or the installation', async () => {
  const rows = await db.$queryRaw<{ name: string }[]>`
    SELECT table_name::text AS name FROM information_schema.columns WHERE column_name = 'teamId' AND is_nullable = 'NO'`
  expect([...rows.map(({ name }) => name), ...UNSCOPED_MODELS].toSorted()).toEqual(
    Object.keys(Prisma.ModelName).toSorted(),
  )
})

it('cannot read, change or delete another team’s row, even by naming its team', async () => {
  const theirs = { id: 'yours', teamId: 'theirs' }
  const ours = teamClient(db, 'ours')
  await ours.$transaction(async (tx) => {
    expect(await tx.node.findMany({ select: { name: true } })).toEqual([{ name: 'mine' }])
    expect(await tx.node.findUnique({ where: theirs })).toBeNull()
    expect(await tx.node.count({ where: { OR: [theirs] } })).toBe(0)
    expect(await tx.node.updateManyAndReturn({ where: theirs, data: { name: 'taken' } })).toEqual([])
    expect(await tx.node.deleteMany({ where: theirs })).toEqual({ count: 0 })
  })
  await expect(ours.node.delete({ where: theirs })).rejects.toMatchObject({ code: 'P2025' })
  expect(await db.node.count({ where: { ...theirs, name: 'yours' } })).toBe(1)
})

it('puts new rows in its own team, whatever they say', async () => {
  const ours = teamClient(db, 'ours')
  await ours.node.create({ data: node('theirs', 'a') })
  await ours.node.createMany({ data: [node('theirs', 'b')] })
  await ours.node.upsert({ where: { id: 'c' }, create: node('theirs', 'c'), update: {} })
  expect(await db.node.count({ where: { teamId: 'theirs' } })).toBe(1)
})
