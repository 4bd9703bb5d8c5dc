export { singleSignOn, ssoRouter } from './single-sign-on'
