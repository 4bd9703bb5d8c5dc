/** Goes beside the practice provider wherever it shows. */
export function labelScript(name: string, scripted: boolean): string {
  return scripted ? `${name} (a script, not a model)` : name
}
