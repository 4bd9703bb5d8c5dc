export { filesRouter } from './router'
export { fileRoutes } from './routes'
