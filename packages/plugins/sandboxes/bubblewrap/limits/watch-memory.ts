import type { Hold } from './means'

const LOOK_EVERY_MS = 1000

/**
 * Says when the kernel kills for memory, which a victim sees only as SIGKILL.
 * Returns the function to call at the sandbox's end, with whether something unknown killed its program.
 */
export function watchMemory(
  holds: Hold[],
  bytes: number | undefined,
  say: (line: string) => void,
): (wasKilled: boolean) => void {
  if (bytes === undefined) return () => undefined
  const limit = `its memory limit of ${Math.round(bytes / 2 ** 20)} MB`
  const cure = 'Use less, or raise [limits] memory.'
  let told = 0

  /** False when there is no count to read. */
  function look(): boolean {
    const kills = holds.map((hold) => hold.memoryKills?.()).find((count) => count !== undefined)
    if (kills === undefined) return false
    const fresh = kills - told
    told = kills
    const victims = fresh === 1 ? 'a process' : `${fresh} processes`
    if (fresh > 0) say(`The sandbox reached ${limit}, and the kernel killed ${victims}. ${cure}`)
    return true
  }

  const timer = setInterval(look, LOOK_EVERY_MS).unref()
  return (wasKilled) => {
    clearInterval(timer)
    // systemd may have removed the scope, and its count, by now.
    const isLost = !look() && holds.some((hold) => hold.launcher)
    if (isLost && wasKilled)
      say(`The program was killed, perhaps because the sandbox reached ${limit}. ${cure}`)
  }
}
