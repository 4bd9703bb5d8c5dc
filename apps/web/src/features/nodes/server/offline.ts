/** The cause and the cure, in the same words wherever an offline node is in the way. */
export function offlineWords(nodeName: string): { cause: string; cure: string } {
  return {
    cause: `Node ${nodeName} is offline.`,
    cure: 'Run `paddock node run` on that machine, or `paddock up` if the server runs there.',
  }
}
