export const INSTALL_PATH = '/install.sh'
export const PACKAGE_PATH = '/downloads/paddock-node.tgz'

/**
 * Installs the node's package under `PADDOCK_HOME`, joins and runs. Its arguments go to `node join`. It
 * is one function, called on the last line, so that a download which is cut short runs nothing.
 */
export function installScript(publicUrl: string, packageSha256: string): string {
  return String.raw`#!/bin/sh
# Makes this machine a node of the Paddock server below.
set -eu

main() {
  server='${publicUrl.replaceAll("'", '%27')}'
  app="${'$'}{PADDOCK_HOME:-$HOME/.paddock}/app"

  if ! command -v npm >/dev/null || ! node -e '
    const [major, minor] = process.versions.node.split(".").map(Number)
    process.exit(major > 20 || (major === 20 && minor >= 19) ? 0 : 1)'; then
    echo 'A node needs Node.js 20.19 or later, with npm. Install that, then run this again.' >&2
    exit 1
  fi

  echo "Installing Paddock's node in $app" >&2
  (umask 077 && mkdir -p "$app")
  curl -fsSL "$server${PACKAGE_PATH}" -o "$app/paddock-node.tgz"
  node -e '
    const sum = require("crypto").createHash("sha256").update(require("fs").readFileSync(process.argv[1]))
    if (sum.digest("hex") !== "${packageSha256}") {
      console.error("The download is damaged. Run this again.")
      process.exit(1)
    }' "$app/paddock-node.tgz"
  npm install --prefix "$app" --ignore-scripts --no-audit --no-fund --loglevel error "$app/paddock-node.tgz" >&2 </dev/null
  paddock="$app/node_modules/.bin/paddock"

  printf '\nTo call the CLI on this machine:\n  alias paddock="%s"\n\n' "'$paddock'" >&2
  "$paddock" node join "$server" "$@" </dev/null
  unset PADDOCK_JOIN_TOKEN
  exec "$paddock" node run </dev/null
}

main "$@"
`
}
