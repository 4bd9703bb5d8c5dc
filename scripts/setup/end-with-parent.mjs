const LOOK_EVERY_MS = 250

/** npm passes on SIGINT and SIGTERM. Any other end of npm would leave its script running, unseen. */
export function endWithParent() {
  const parent = process.ppid
  const timer = setInterval(() => {
    if (process.ppid === parent) return
    clearInterval(timer)
    process.kill(process.pid, 'SIGTERM')
  }, LOOK_EVERY_MS).unref()
}
