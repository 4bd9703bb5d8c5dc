import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  hkdfSync,
  randomBytes,
  timingSafeEqual,
} from 'node:crypto'

/** `context` says where a value belongs. One copied to another row or purpose does not open or verify there. */
export interface Cipher {
  seal: (plaintext: string, context: string) => string
  /** Throws if the key or the context is not the one that sealed it. */
  open: (sealed: string, context: string) => string
  sign: (text: string, context: string) => string
  verify: (signature: string, text: string, context: string) => boolean
}

const FORMAT = 'v1.'
const IV_BYTES = 12
const TAG_BYTES = 16

export function createCipher(secretKey: string): Cipher {
  const derive = (purpose: string): Buffer =>
    Buffer.from(hkdfSync('sha256', secretKey, 'paddock', purpose, 32))
  const sealKey = derive('seal')
  const signKey = derive('sign')
  const sign = (text: string, context: string): string =>
    createHmac('sha256', signKey).update(`${context}\0${text}`).digest('base64url')

  return {
    seal(plaintext, context) {
      const iv = randomBytes(IV_BYTES)
      const cipher = createCipheriv('aes-256-gcm', sealKey, iv).setAAD(Buffer.from(context))
      const body = Buffer.concat([cipher.update(plaintext, 'utf8'), cipher.final()])
      return FORMAT + Buffer.concat([iv, cipher.getAuthTag(), body]).toString('base64url')
    },
    open(sealed, context) {
      const bytes = Buffer.from(sealed.slice(FORMAT.length), 'base64url')
      const decipher = createDecipheriv('aes-256-gcm', sealKey, bytes.subarray(0, IV_BYTES), {
        authTagLength: TAG_BYTES,
      })
      decipher.setAAD(Buffer.from(context)).setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES))
      return Buffer.concat([
        decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)),
        decipher.final(),
      ]).toString()
    },
    sign,
    verify(signature, text, context) {
      const given = Buffer.from(signature)
      const expected = Buffer.from(sign(text, context))
      return given.length === expected.length && timingSafeEqual(given, expected)
    },
  }
}
