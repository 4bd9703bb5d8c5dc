/** The Node.js that is fetched for a harness which cannot run on the node's own. */
export const RUNTIME_VERSION = '24.16.0'

/** The SHA-256 of each official .tar.gz, as in the release's SHASUMS256.txt. */
export const OFFICIAL_BUILDS: Record<string, string> = {
  'linux-x64': '2faf6a387e9b62b888e21c54f01249fb27537ffecf1842f29f4c919d0a59a0ff',
  'linux-arm64': '589f5b6dd4fcfee4dfda73013903c966abaa8abd93dbc9d436544e472b4f0e74',
  'darwin-x64': '298b4c7b3cb80765c8703e42b90324a4ece3b6634947b89e769c3c980ab55185',
  'darwin-arm64': '39189dab4eeb15706c424af0ac08a3044c9e48f7db12a7d77f6b7aafc7dd5df6',
}

/** conda-forge's build with the libraries that it links, each with its SHA-256. */
export const CONDA_PACKAGES: Record<string, string[]> = {
  'linux-x64': [
    'linux-64/_openmp_mutex-4.5-20_gnu.conda#1dd3fffd892081df9726d7eb7e0dea6198962ba775bd88842135a4ddb4deb3c9',
    'linux-64/c-ares-1.34.8-hebe6cf0_2.conda#9c37cc233238adf366ea75b0e845662a5be07ceadf62e458183516369340274b',
    'noarch/ca-certificates-2026.10.18-hbd8a1cb_0.conda#d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159',
    'linux-64/icu-78.3-py310h44b86e0_2.conda#9f07834f0c546ab14d885ce0366285f61f44e326c0edd1fc63b8294e113ae432',
    'linux-64/libbrotlicommon-1.2.1-h39a168f_0.conda#8eccfbfdb8ecba32eabfb6ee92f70e818e5f3a35a01c507f7b6bd56e00e4c617',
    'linux-64/libbrotlidec-1.2.1-ha411449_0.conda#4b4bda6f70ad511bdff95fdd958dca74b6e0534ae335ddcb1d8c6569774d2429',
    'linux-64/libbrotlienc-1.2.1-h018ffa1_0.conda#61974cf9bb07115ed6725dacf83d0d985443d78dd123cc4f2758856fda5376ec',
    'linux-64/libev-4.33-h280c20c_3.conda#e4418f68d01a6307c4431b585c71b584f40189877364e542ee87deb777f5e85b',
    'linux-64/libgcc-16.2.0-ha9f2e26_7.conda#e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea',
    'linux-64/libgomp-16.2.0-he0feb66_7.conda#92a0bb350c7be6a4eedcb4e111c60aefd176018e6b1c009a6e025dbe9bbcd758',
    'linux-64/libnghttp2-1.68.1-h74cf4be_1.conda#11a2f54a6f391e25738bce0023e6ef499600147bbcf21c1fa69d2e251b03cc6a',
    'linux-64/libsqlite-3.54.1-h13e7031_0.conda#07b3c98282022f05781122d073f84e944bfb4299946e8457ece3ce6c384ff78e',
    'linux-64/libstdcxx-16.2.0-h934c35e_7.conda#fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745',
    'linux-64/libuv-1.52.1-h280c20c_1.conda#67761d0206f84140047a367eaf9befe03a7e157a29ee25aee0047b40801cc6b6',
    'linux-64/libzlib-1.3.2-h25fd6f3_3.conda#eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736',
    'linux-64/nodejs-24.16.0-h3d65ac4_0.conda#a29ceb68173908a975fe5661b187b916be549bf89aa1b503d833333201a73b7e',
    'linux-64/openssl-3.6.5-h781a0a9_0.conda#9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c',
    'linux-64/zstd-1.5.7-hb78ec9c_7.conda#47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60',
  ],
}
