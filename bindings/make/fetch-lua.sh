#!/bin/sh
# fetch-lua.sh FOLDER: puts Lua's source there, from the system's distribution or else from Lua's site.
set -eu
here=$(dirname "$0")
folder=$1

is_usable() {
    grep -qE 'LUA_VERSION_RELEASE[[:space:]]+"[4-8]"' "$folder/src/lua.h" 2>/dev/null
}

from_apt() {
    command -v apt-get >/dev/null && sh "$here/debian-source.sh" lua5.4 "$folder" && is_usable
}

from_site() {
    # shellcheck disable=SC2046
    set -- $(grep '^lua ' "$here/../cmake/releases.txt")
    checksum=$2 url=$3 archive=$folder.tar.gz
    mkdir -p "$(dirname "$folder")"
    curl --fail --silent --show-error --location --max-time 120 --output "$archive" "$url" ||
        wget --quiet --timeout=60 --tries=2 --output-document="$archive" "$url" || return

    found=$( (sha256sum || shasum -a 256) <"$archive" 2>/dev/null)
    if [ "${found%% *}" != "$checksum" ]; then
        echo "$url has the checksum ${found%% *}; expected $checksum" >&2
        return 1
    fi
    rm -rf "$folder" "$folder.new"
    mkdir "$folder.new" && tar -xzf "$archive" -C "$folder.new" --strip-components=1 && mv "$folder.new" "$folder"
}

is_usable && exit
echo "Fetching Lua's source into $folder"
if from_apt || from_site; then
    rm -f "$folder.tar.gz"
else
    rm -rf "$folder" "$folder.tar.gz"
    echo "Lua's source could not be fetched. SKULK_LUA_SOURCE=folder names a copy of Lua 5.4.4 to 5.4.8," >&2
    echo "and SYSTEM_LUA=1 builds against the system's Lua." >&2
    exit 1
fi
