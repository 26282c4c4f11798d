#!/bin/sh
# debian-source.sh PACKAGE FOLDER: unpacks a source package of the system's distribution into FOLDER.
#
# It needs no root, and changes nothing of the system's: apt works on a list of its own, in the folder "apt"
# beside FOLDER. SKULK_APT_SUITE names another release than the system's, such as trixie.
set -eu
package=$1
mkdir -p "$(dirname "$2")"
parent=$(cd "$(dirname "$2")" && pwd)
folder=$parent/$(basename "$2")
state=$parent/apt${SKULK_APT_SUITE:+-$SKULK_APT_SUITE}

# Its first argument names one of the lists of archives that read_archives writes.
own_apt() {
    list=$state/$1.list
    shift
    apt-get -c "$state/apt.conf" -o Dir::Etc::SourceList="$list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache" -o Acquire::Retries=3 "$@" >>"$state/log" 2>&1
}

# The system's own archives, without those of third parties, as lines for source packages.
list_archives() {
    # shellcheck disable=SC1091
    release=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-${DEBIAN_CODENAME:-${VERSION_CODENAME:-sid}}}")
    # shellcheck disable=SC2016
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
        grep -E " ($release|oldstable|stable|testing|unstable|sid)(-updates|-security)? (main|universe)\$" |
        sed -E "${SKULK_APT_SUITE:+s/ [a-z]+(-[a-z]+)? ([a-z]+)\$/ $SKULK_APT_SUITE\\1 \\2/}" | sort -u
}

read_archives() {
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >"$state/apt.conf"
    list_archives >"$state/all.list"
    grep -v -e '-security ' -e '-updates ' "$state/all.list" >"$state/release.list" || true
    # One archive that does not answer is no reason to give up on the others.
    own_apt all update || true
}

download_from() {
    rm -f "$scratch"/*
    (cd "$scratch" && own_apt "$1" source --download-only --only-source "$package")
}

# A mirror may list an update before it has the files.
download() {
    download_from all && return
    download_from release && echo "The mirror lacks the newest update of $package, so this is the release's own." >&2
}

# Debian's patches mend bugs, but those to Lua's settings are for Debian's own folders.
apply_fixes() {
    patches=$scratch/debian/patches
    [ -f "$patches/series" ] || return 0
    sed 's/#.*//' "$patches/series" | while read -r name _; do
        [ -n "$name" ] || continue
        if grep -q '^+++ .*luaconf\.h' "$patches/$name"; then continue; fi
        patch --quiet --batch --no-backup-if-mismatch -p1 -d "$scratch/source" <"$patches/$name"
    done
}

scratch=$(mktemp -d "$parent/unpack.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# Lists from an earlier run serve until the archive has moved on.
if ! { [ -f "$state/all.list" ] && download_from all; } && ! { read_archives && download; }; then
    echo "apt could not fetch the source of $package:" >&2
    tail -n 5 "$state/log" >&2
    exit 1
fi

mkdir "$scratch/source"
rm -f "$scratch"/*.asc
tar -xf "$scratch"/*.orig.tar.* -C "$scratch/source" --strip-components=1 --no-same-owner
tar -xf "$scratch"/*.debian.tar.* -C "$scratch" --no-same-owner
apply_fixes

# The folder appears whole or not at all.
rm -rf "$folder"
mv "$scratch/source" "$folder"
