export { offboardingRouter } from './router'
