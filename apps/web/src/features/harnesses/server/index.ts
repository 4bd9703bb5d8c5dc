export { harnessesRouter } from './router'
