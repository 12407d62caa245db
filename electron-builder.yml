appId: app.stillframe
copyright: Copyright © 2027 The Stillframe authors
icon: assets/icon.png
directories:
  buildResources: assets

files:
  - out/**
  - LICENSE
  - '!**/*.map'
  # SQLite's sources, the headers to compile them, and its binaries for other systems.
  - '!node_modules/better-sqlite3/{deps,src}/**'
  - '!node_modules/node-addon-api/**'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
asarUnpack: '**/*.node'
extraResources:
  - { from: assets/sample, to: sample }
electronLanguages: [en, en-GB, en-US]

# The native modules use Node-API, so the same binaries load in Node and in Electron.
npmRebuild: false

electronFuses:
  # Stays on so that the packaged binary can be the command line's Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  resetAdHocDarwinSignature: true

linux:
  target: dir
  category: Development
mac:
  target: dir
  category: public.app-category.developer-tools
win:
  target: dir
