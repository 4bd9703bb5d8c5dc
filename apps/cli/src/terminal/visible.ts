const CONTROLS = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu
const UNSEEN = /\p{Default_Ignorable_Code_Point}/gu

function spell(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))
  return units.map((unit) => `\\u${unit}`).join('')
}

/** Spells out whatever could move the cursor, restyle the terminal or reorder a line. Lines and tabs stay. */
export function visible(text: string): string {
  return text.replaceAll('\r\n', '\n').replaceAll(CONTROLS, spell)
}

export function visibleLine(text: string): string {
  return visible(text).replaceAll('\n', '\\n').replaceAll('\t', ' ')
}

/** For text that a person is about to approve: also what has no width, and a carriage return anywhere. */
export function visibleExactly(text: string): string {
  return text.replaceAll(CONTROLS, spell).replaceAll(UNSEEN, spell)
}

/** JSON escapes only the first 32 controls. Spelt out, the others parse to the same value. */
export function visibleJson(value: unknown): string {
  return JSON.stringify(value).replaceAll(CONTROLS, spell)
}
