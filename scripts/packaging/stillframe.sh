#!/bin/sh
# The `stillframe` command of the Linux and macOS packages: the app's own binary, standing in for Node.
set -e
here=$(dirname "$(readlink -f "$0")")
if [ -e "$here/stillframe-app" ]; then
    app=$here/stillframe-app resources=$here/resources
else
    app=$here/../../MacOS/Stillframe resources=$here/..
fi

# An AppImage puts this first where Chromium's sandbox cannot start.
if [ "$1" = --no-sandbox ]; then
    shift
    export ELECTRON_DISABLE_SANDBOX=1
fi

ELECTRON_RUN_AS_NODE=1 exec "$app" "$resources/app.asar/bin/stillframe.js" "$@"
