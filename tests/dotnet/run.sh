#!/bin/sh
# Installs the package into two new projects outside the checkout, and runs them: the examples of docs/dotnet.md,
# and the tests. Neither can reach any other source of packages, nor any library but the package's own.
set -eu
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export NUGET_PACKAGES="$scratch/installed"

mkdir "$scratch/packages"
cp "$1" "$scratch/packages"
cat >"$scratch/nuget.config" <<END
<configuration><packageSources><clear /><add key="skulk" value="packages" /></packageSources></configuration>
END

echo "== The examples of docs/dotnet.md"
cd "$scratch"
dotnet new console --name Game --no-restore --no-update-check >/dev/null
cd Game
dotnet add package Skulk --source "$scratch/packages" >log || { cat log; exit 1; }
cp -R "$root/scripts" "$root/tests/dotnet/EngineStubs.cs" .
lua5.4 "$root/tests/dotnet/examples.lua" <"$root/docs/dotnet.md"
dotnet build --verbosity quiet -warnaserror --no-restore --output out >log || { cat log; exit 1; }
timeout 60 dotnet out/Game.dll >printed
diff expected printed
cat printed

echo "== The tests"
cd "$scratch"
cp -R "$root/tests/dotnet/tests" "$root/.editorconfig" .
dotnet build tests --verbosity quiet -warnaserror --configuration Release --output out >log || { cat log; exit 1; }
(cd Game && timeout 120 dotnet ../out/Tests.dll)

echo "== The cases of all bindings"
cd "$root"
lua5.4 tests/bindings/check.lua --typed "dotnet '$scratch/out/Tests.dll'"
