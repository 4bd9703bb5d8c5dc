export { STRANDED, abandonTurnJob } from './abandon-turn'
export { endTurn } from './end-turn'
export { restoreTurn } from './restore-turn'
export { turnsRouter } from './router'
