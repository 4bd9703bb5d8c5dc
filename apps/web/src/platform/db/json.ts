import { storable } from '@paddock/contracts/storable'
import type { Prisma } from '@paddock/db/client'

/** Data for a `Json` column. */
export function toJson(value: object): Prisma.InputJsonValue {
  return storable(value)
}

/** Reads a `Json` column back as the type that `toJson` was given. It was parsed on its way in. */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters
export function fromJson<Stored>(value: Prisma.JsonValue): Stored {
  return value as Stored
}
