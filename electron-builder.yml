appId: app.stillframe
copyright: Copyright © 2027 The Stillframe authors
icon: assets/icon.png
artifactName: stillframe-${version}-${os}-${arch}.${ext}
directories:
  buildResources: assets
# There are no automatic updates.
publish: null

files:
  - out/**
  - bin/**
  - LICENSE
  - '!**/*.map'
  # SQLite's sources, the headers to compile them, and its binaries for other systems.
  - '!node_modules/better-sqlite3/{deps,src}/**'
  - '!node_modules/node-addon-api/**'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
asarUnpack: '**/*.node'
extraResources:
  - { from: assets/sample, to: sample }
  # Where they can be read without unpacking the archive.
  - { from: LICENSE, to: licenses/LICENSE }
  - { from: out, to: licenses, filter: '*/LICENSES.md' }
  - from: node_modules
    to: licenses
    filter: '{better-sqlite3,gecko-profiler-demangle,iced-x86}/LICENSE*'
electronLanguages: [en, en-GB, en-US]

# The native modules use Node-API, so the same binaries load in Node and in Electron.
npmRebuild: false
# Sets the fuses.
afterPack: scripts/packaging/after-pack.js

# Only endings that mean one thing: not .dmp, .core, .prof, .hp, .trace or .json.
fileAssociations:
  - ext: stillframe
    name: Stillframe trace
    description: Stillframe trace
    mimeType: application/x-stillframe
    role: Viewer
    rank: Owner
  - &input
    ext: eventlog
    name: GHC eventlog
    description: GHC eventlog
    mimeType: application/x-ghc-eventlog
    role: Viewer
    rank: Alternate
  - <<: *input
    ext: heapsnapshot
    name: V8 heap snapshot
    description: V8 heap snapshot
    mimeType: application/x-v8-heapsnapshot
  - <<: *input
    ext: heapprofile
    name: V8 heap profile
    description: V8 heap profile
    mimeType: application/x-v8-heapprofile
  - <<: *input
    ext: cpuprofile
    name: V8 CPU profile
    description: V8 CPU profile
    mimeType: application/x-v8-cpuprofile
  - <<: *input
    ext: hprof
    name: Java heap dump
    description: Java heap dump
    mimeType: application/x-java-hprof
  - <<: *input
    ext: mdmp
    name: Minidump
    description: Minidump
    mimeType: application/x-minidump

linux:
  target: [AppImage, deb, tar.gz]
  icon: assets/icon.svg
  category: Development
  synopsis: Offline trace analyser
  maintainer: The Stillframe authors
  # Desktops know a core by its content.
  mimeTypes: [application/x-core]
  syncDesktopName: true
# This runtime needs no libfuse2, and its desktop entry leaves the sandbox on.
toolsets:
  appimage: 1.0.3
deb:
  packageCategory: devel
  executableArgs: ['%F']
  appArmorProfile: scripts/packaging/apparmor-profile
  depends: [libgtk-3-0t64 | libgtk-3-0, libasound2t64 | libasound2, libnss3, libgbm1]
  recommends: [xdg-utils]

mac:
  target: dmg
  category: public.app-category.developer-tools
  extraResources:
    - { from: scripts/packaging/stillframe.sh, to: bin/stillframe }

win:
  target: [nsis, zip]
  extraFiles:
    - { from: scripts/packaging/stillframe.cmd, to: bin/stillframe.cmd }
