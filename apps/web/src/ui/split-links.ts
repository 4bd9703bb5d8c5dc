/** Printable ASCII only, so that a link leads where it appears to. Closing punctuation belongs to the sentence. */
const LINK = /(https:\/\/[\w[][!#-&(-;=?-_a-~]*[\w/=%&#~+-])/

/** Text and https links in turn: the odd pieces are the links. */
export function splitLinks(text: string): string[] {
  return text.split(LINK)
}
