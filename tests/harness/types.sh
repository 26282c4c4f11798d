#!/bin/sh
# Checks the types of the Lua source with lua-language-server, which Debian does not have and conda-forge does.
set -eu
tools=$PWD/build/tools
PATH=$PATH:$tools/bin

if ! command -v lua-language-server >/dev/null && command -v micromamba >/dev/null; then
    echo "Installing with micromamba, into build/tools: lua-language-server"
    micromamba create --quiet --yes --prefix "$tools" --override-channels -c conda-forge lua-language-server
fi
if ! command -v lua-language-server >/dev/null; then
    echo "Skipped: the check of Lua types. It needs lua-language-server or micromamba on the PATH." >&2
    [ -z "${CI:-}" ]
    exit
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Code for LuaJIT is a project of its own, with its own settings.
for settings in .luarc.json $(find bindings demo -name .luarc.json); do
    lua-language-server --check="$(cd "$(dirname "$settings")" && pwd)" --checklevel=Warning \
        --configpath="$PWD/$settings" --logpath="$scratch/log" --metapath="$scratch/meta" >"$scratch/out" 2>&1 && continue
    tr '\r' '\n' <"$scratch/out" | grep -vE '^( *$|[>=]+ |Initializing)'
    exit 1
done
