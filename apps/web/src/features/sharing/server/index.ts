export { sharingRouter } from './router'
