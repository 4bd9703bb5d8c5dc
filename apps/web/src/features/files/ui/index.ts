'use client'

export { FileBrowser } from './file-browser'
export { linkedFileUrl } from './file-url'
