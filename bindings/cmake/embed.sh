#!/bin/sh
# embed.sh OUT.c FILE.lua...: writes a C file that holds the Lua files, so that the library needs none at run time.
set -eu
exec >"$1"
shift
printf '#include <stddef.h>\n#include <string.h>\n\n'
echo 'const char *embedded_lua(const char *name, size_t *size) {'
for file; do
    echo "    if (strcmp(name, \"$(basename "$file" .lua)\") == 0) {"
    echo '        static const unsigned char text[] = {'
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '        0};'
    echo '        if (size) *size = sizeof text - 1;'
    echo '        return (const char *)text;'
    echo '    }'
done
printf '    return NULL;\n}\n'
