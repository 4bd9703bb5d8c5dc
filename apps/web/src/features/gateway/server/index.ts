export { gatewayRoutes } from './routes'
