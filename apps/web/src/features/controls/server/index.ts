export { haltsRouter, setPolicyRouter } from './router'
