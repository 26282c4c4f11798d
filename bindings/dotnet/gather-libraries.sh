#!/bin/sh
# Gathers the native libraries for the package into FOLDER/RID/native, where a RID is .NET's name for a platform.
#
#   gather-libraries.sh FOLDER OWN_LIBRARY [RID=LIBRARY...]
set -eu
folder=$1 own_library=$2
shift 2

add() {
    case $1 in win-*) name=skulk.dll ;; osx-*) name=libskulk.dylib ;; *) name=libskulk.so ;; esac
    mkdir -p "$folder/$1/native"
    cp -L "$2" "$folder/$1/native/$name"
    echo "  $1: $2"
}

# A build for another platform's tests will do, unless it could abort a game or is older than the source.
add_if_fit() {
    [ -f "$2" ] || return 0
    if grep -q SKULK_ASSERTIONS "$(dirname "$2")/CMakeCache.txt"; then
        echo "  $1: left out, since $2 has assertions; build it with CROSS_CFLAGS=-O2"
    elif [ -n "$(find runtime bindings/platform bindings/levels bindings/debug bindings/lua -type f -newer "$2")" ]; then
        echo "  $1: left out, since $2 is older than the source"
    else
        add "$1" "$2"
    fi
}

rm -rf "$folder"
add_if_fit win-x64 build/windows/skulk.dll
add_if_fit linux-arm64 build/arm64/libskulk.so
add_if_fit osx-arm64 build/macos-aarch64/libskulk.dylib
add_if_fit osx-x64 build/macos-x86_64/libskulk.dylib

case $(uname -s) in Darwin) system=osx ;; *) system=linux ;; esac
case $(uname -m) in x86_64) processor=x64 ;; aarch64) processor=arm64 ;; *) processor=$(uname -m) ;; esac
add "$system-$processor" "$own_library"

for given; do add "${given%%=*}" "${given#*=}"; done
