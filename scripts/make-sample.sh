#!/bin/sh
# make-sample.sh run  RUN_DIR   build the sample shop, run it and dump it; needs GHC 9.10 and gdb
# make-sample.sh pack RUN_DIR   put the executable and the compressed core in assets/sample; needs zstd
# The core holds RUN_DIR's name, so choose a neutral one, such as /home/user/demo/shop.
set -eu
[ $# -eq 2 ] || { sed -n '2,4s/^# //p' "$0" >&2; exit 2; }
sample=$(cd "$(dirname "$0")/../assets/sample" && pwd)
mkdir -p "$2"
cd "$2"

if [ "$1" = pack ]; then
    install -m 644 shop "$sample/shop"
    zstd -19 -qf shop.core -o "$sample/shop.core.zst"
    exit
fi

cp -R "$sample/src" .
ghc -v0 -Wall -O -threaded -rtsopts -split-sections -finfo-table-map -fdistinct-constructor-tables \
    -isrc -outputdir build src/Main.hs -o shop

# Small C stacks, a small nursery and a collector that leaves no second copy of the heap keep the core small.
: > shop.log
(ulimit -s 256 && exec env -i ./shop +RTS -A256k -c < /dev/null > shop.log) &
pid=$!
trap 'kill "$pid"' EXIT
until grep -q idle shop.log; do kill -0 "$pid"; sleep 0.2; done
sleep 1
# gdb's own breakpoint would dirty the dynamic loader's code, which would then be dumped too.
gdb -batch -iex 'set may-insert-breakpoints off' -p "$pid" -ex 'gcore shop.core' > gdb.log 2>&1
