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
ghc -v0 -Wall -O -rtsopts -split-sections -finfo-table-map -fdistinct-constructor-tables \
    -isrc -outputdir build src/Main.hs -o shop

# A small nursery and a collector that leaves no second copy of the heap keep the core small.
: > shop.log
env -i ./shop +RTS -A256k -c -V0 < /dev/null > shop.log &
pid=$!
trap 'kill "$pid"' EXIT
until grep -q idle shop.log; do kill -0 "$pid"; sleep 0.2; done
sleep 1
# Whoever opens the sample has another C library, so no stack may be in it. The shop has one native thread and no
# timer (-V0). Its `select` is made to fail with EINTR, and stepped out of.
cat > dump.gdb << 'END'
set $orig_rax = -1
set $rax = -4
while $pc > 0x10000000
    stepi
end
gcore shop.core
END
# gdb's own breakpoint would dirty the dynamic loader's code, which would then be dumped too.
gdb -batch -iex 'set may-insert-breakpoints off' -p "$pid" -x dump.gdb > gdb.log 2>&1
