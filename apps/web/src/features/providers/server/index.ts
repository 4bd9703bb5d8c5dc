export { type PlacedProvider, findProvider } from './find-provider'
export { accessTo } from './provider-key'
export { providersRouter } from './router'
