import { randomBytes, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { link, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { PaddockError, systemCodeOf } from '@paddock/contracts/errors'
import type { PrismaClient } from '@paddock/db/client'
import type { Config } from '../config'
import { type Cipher, createCipher } from '../crypto/cipher'

const KEY_CHECK = 'key check'

/** The cipher that this database's secrets were sealed with, and the database's incarnation. */
export async function openInstallation(
  db: PrismaClient,
  folder: string,
  { publicUrl, settings: { PADDOCK_SECRET_KEY: givenKey } }: Config,
): Promise<{ cipher: Cipher; incarnation: string }> {
  const file = join(folder, 'secret.key')
  const cipher = createCipher(givenKey ?? (await keptKey(file)))
  await db.installation.createMany({
    data: { keyCheck: cipher.seal(KEY_CHECK, KEY_CHECK), publicUrl },
    skipDuplicates: true,
  })
  const { keyCheck, incarnation } = await db.installation.findFirstOrThrow()
  try {
    cipher.open(keyCheck, KEY_CHECK)
  } catch {
    throw new PaddockError(
      'conflict',
      `${givenKey ? 'PADDOCK_SECRET_KEY' : `The key in ${file}`} is not the key that this database's secrets were ` +
        'encrypted with. Set PADDOCK_SECRET_KEY to the original key; if it was never set, that is the text in ' +
        'server/secret.key under the PADDOCK_HOME that first opened this database.',
    )
  }
  await db.installation.updateMany({ data: { publicUrl } })
  return { cipher, incarnation }
}

async function keptKey(file: string): Promise<string> {
  if (!existsSync(file)) {
    // Linked into place whole: two servers that start together agree, and a crash leaves no empty key.
    const draft = `${file}.${randomUUID()}`
    await writeFile(draft, randomBytes(32).toString('base64url'), { mode: 0o600, flush: true })
    await link(draft, file).catch((error: unknown) => {
      if (systemCodeOf(error) !== 'EEXIST') throw error
    })
    await rm(draft)
  }
  return (await readFile(file, 'utf8')).trim()
}
