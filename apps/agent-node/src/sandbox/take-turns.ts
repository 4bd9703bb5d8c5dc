/** The last piece of work on each folder. */
const underWay = new Map<string, Promise<unknown>>()

/** Runs `work` once all earlier work on the folder is over. Git does not expect two of these at once. */
export async function takeTurns<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const turn = (underWay.get(folder) ?? Promise.resolve()).then(work, work)
  underWay.set(folder, turn)
  try {
    return await turn
  } finally {
    if (underWay.get(folder) === turn) underWay.delete(folder)
  }
}
