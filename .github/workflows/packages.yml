name: Packages

on:
  workflow_dispatch:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      # npm installs the xz module only for the machine that it runs on, so each kind builds its own.
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - name: Prepare Linux for the window
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes libgtk-3-0t64 libasound2t64 libnss3 libgbm1 fonts-dejavu-core xvfb xauth
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm test -- test/e2e/security.test.ts
      # The install tests start npm without a shell, which Windows does not allow.
      - run: npm run test:packaging -- ${{ runner.os == 'Windows' && 'packaged.test.ts' || '' }}
      - name: Build the packages
        run: npm run package -- "--config.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Run the deb and the AppImage
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          stillframe summary assets/sample/shop.core.zst
          ./dist/*.AppImage summary assets/sample/shop.core.zst
      - uses: actions/upload-artifact@v4
        with:
          name: stillframe-${{ matrix.os }}
          if-no-files-found: error
          path: |
            dist/*.AppImage
            dist/*.deb
            dist/*.tar.gz
            dist/*.dmg
            dist/*.exe
            dist/*.zip
