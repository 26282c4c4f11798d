#!/bin/sh
# Fails unless each library given as an argument has Skulk's calls, and no global name without "skulk_" before it.
set -eu

list_names() {
    case $1 in
    *.dll) llvm-readobj --coff-exports "$1" | sed -n 's/^ *Name: //p' ;;
    *.so) llvm-nm --dynamic --defined-only -j "$1" ;;
    # zig links a libc++ of its own into the library, and has no option to hide its `new` and `delete`.
    *.dylib) llvm-nm --extern-only --defined-only -j "$1" | grep -vE '^__Z(n[aw]m|d[al]Pv)' ;;
    *) llvm-nm --extern-only --defined-only -j "$1" ;;
    esac
}

for library; do
    # Mach-O puts "_" before each name. No name in C starts as those of a compiler's own constants do.
    names=$(list_names "$library" | grep -vE '^$|:$|^(\.refptr\.|\?\?_C@|__(real|xmm|ymm)@|__?_?(mh_|dso_))' | sed 's/^_skulk_/skulk_/')
    echo "$names" | grep -qx skulk_world_step || { echo "$library lacks skulk_world_step" >&2; exit 1; }

    if leaked=$(echo "$names" | grep -v '^skulk_'); then
        echo "$library has names that could clash with a host's:" "$leaked" >&2
        exit 1
    fi
    echo "$library: all $(echo "$names" | wc -l) global names start with skulk_."
done
