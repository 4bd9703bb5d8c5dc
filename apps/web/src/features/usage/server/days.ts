export const DAY_MS = 86_400_000

/** Midnight, UTC, of the day that holds `at`. */
export function dayOf(at: Date): Date {
  return new Date(Math.floor(at.getTime() / DAY_MS) * DAY_MS)
}

export function dateText(day: Date): string {
  return day.toISOString().slice(0, 10)
}
