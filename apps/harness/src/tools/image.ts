/** 5 MB once in base64, the most that Anthropic takes. */
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024

const SIGNATURES = {
  'image/png': /^\x89PNG\r\n/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
}

export interface Image {
  mediaType: string
  /** Base64. */
  data: string
}

/** Goes by content, because providers refuse an image whose stated type is wrong. */
export function imageType(bytes: Buffer): string | undefined {
  const start = bytes.toString('latin1', 0, 12)
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0]
}

export function checkImageSize(bytes: number): void {
  if (bytes > MAX_IMAGE_BYTES) throw new Error('The image is larger than 3.75 MB. Scale it down first.')
}

export function toImage(bytes: Buffer): Image {
  const mediaType = imageType(bytes)
  if (!mediaType) throw new Error('The image is not a PNG, JPEG, GIF or WebP. Convert it first.')
  checkImageSize(bytes.length)
  return { mediaType, data: bytes.toString('base64') }
}
