import type { NodeView } from '@/client/views'

/** `what` is the thing that is stopped, such as "node laptop". */
export function describeHalt(
  { by, byAdmin, reason }: NonNullable<NodeView['halt']>,
  what: string,
): { title: string; cure: string } {
  return {
    title: `${by} set an emergency stop on ${what}${reason ? ` (${reason})` : ''}.`,
    cure: `Nothing runs there until ${byAdmin ? 'an admin lifts' : 'they or an admin lift'} it.`,
  }
}
