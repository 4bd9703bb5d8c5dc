import { type JsonObject, keepFields } from '../json'

/** Servers written in Go match fields in any letter case, so `MODEL` would override the checked `model`. */
export function plainFields(body: JsonObject): JsonObject {
  return keepFields(body, (field) => /^[a-z0-9_]+$/.test(field))
}
