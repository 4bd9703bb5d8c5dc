export { completionRoutes } from './routes'
