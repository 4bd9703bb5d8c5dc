import type { Setting } from './parse-config'

const ANY = /^/
const NOT_A_SWITCH = /^(?!(?:true|false|yes|no|on|off|0|1|)$)/i

/** Keys, and the values with which git or git-lfs then runs a program. */
const RULES: [key: RegExp, value: RegExp][] = [
  [/^core\.(?:sshcommand|pager|editor|askpass|gitproxy|hookspath|alternaterefscommand)$/, ANY],
  [/^(?:core\.fsmonitor$|pager\.)/, NOT_A_SWITCH],
  [/^(?:sequence\.editor|diff\.external|interactive\.difffilter|imap\.tunnel|init\.templatedir)$/, ANY],
  [/^(?:uploadpack\.packobjectshook|gc\.recentobjectshook|instaweb\.(?:httpd|modulepath))$/, ANY],
  [/^(?:filter|lfs\.extension)\..*\.(?:clean|smudge|process)$/s, ANY],
  [/^(?:diff|merge|trailer|tar|hook)\..*\.(?:command|cmd|textconv|driver|event)$/s, ANY],
  [/^(?:difftool|mergetool|guitool|browser|man|lfs\.customtransfer)\..*\.(?:cmd|path|args)$/s, ANY],
  [/^credential\.(?:.*\.)?helper$/s, ANY],
  [/^gpg\.(?:.*\.)?(?:program|defaultkeycommand)$/s, ANY],
  [/^sendemail\.(?:.*\.)?(?:cc|to|header|sendmail)cmd$/s, ANY],
  [/^sendemail\.(?:.*\.)?smtpserver$/s, /^\//],
  [/^remote\..*\.(?:uploadpack|receivepack|vcs)$/s, ANY],
  [/^submodule\..*\.update$/s, /^!/],
  // An ext:: address is a command line.
  [/^(?:remote|submodule)\..*\.(?:push)?url$/s, /^ext::/],
  [/^url\.ext::/, ANY],
  [/^protocol\.(?:ext\.)?allow$/, /^(?!never$)/i],
  // Besides the shell's own, an alias can set any of the above, or use a git command that takes a command.
  [
    /^alias\./,
    /^[!-]|\s(?:-x|--exec|--extcmd|--upload-pack|--receive-pack)|\b(?:foreach|bisect\s+run|filter-branch)\b/,
  ],
]

export function runsProgram([key, value]: Setting): boolean {
  return RULES.some(([keys, values]) => keys.test(key) && values.test(value))
}
