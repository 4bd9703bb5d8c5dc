import type { InputPiece } from '@paddock/contracts/model'
import type { Bus } from '@/platform/bus/bus'

/** What a provider adds around a request: its chat template, and the prompts of its built-in tools. */
const OVERHEAD_TOKENS = 2000
/** A harness may run a few conversations in one thread, for subagents and titles. */
const REMEMBERED_CALLS = 4
const REMEMBER_MS = 3_600_000

/** A call whose input the provider has counted. */
export interface Counted {
  hashes: string[]
  tokens: number
}

/**
 * The most tokens that a request can hold, or null if it cannot be told. Bytes overstate that about fourfold,
 * which would leave much of a cap unusable. But most of a request is the one before it, whose count is known.
 */
export function boundInput(pieces: InputPiece[], earlier: Counted[]): number | null {
  const bounds = [{ hashes: [], tokens: 0 }, ...earlier].map(({ hashes, tokens }: Counted) => {
    const unmatched = new Map<string, number>()
    for (const hash of hashes) unmatched.set(hash, (unmatched.get(hash) ?? 0) + 1)
    return pieces.reduce((sum, piece) => {
      const times = unmatched.get(piece.hash) ?? 0
      unmatched.set(piece.hash, times - 1)
      return times > 0 ? sum : sum + (piece.tokens ?? Infinity)
    }, tokens + OVERHEAD_TOKENS)
  })
  const bound = Math.min(...bounds)
  return Number.isFinite(bound) ? bound : null
}

/** A thread's last counted calls. Losing them only makes the next bound looser. */
export async function recallCounted(
  bus: Bus,
  key: string,
): Promise<{ earlier: Counted[]; add: (call: Counted) => void }> {
  const [kept] = await bus.recall([`counted:${key}`])
  const earlier = (kept ?? []) as Counted[]
  return {
    earlier,
    add: (call) => bus.remember(`counted:${key}`, [call, ...earlier].slice(0, REMEMBERED_CALLS), REMEMBER_MS),
  }
}
