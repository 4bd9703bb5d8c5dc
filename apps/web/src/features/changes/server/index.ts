export { changesRouter } from './router'
