export { auditRouter } from './router'
