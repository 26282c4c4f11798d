# cmake -DFOLDER=... -DOUTPUT=... -P embed.cmake: writes a C file that holds the Lua files of a folder, so that the
# library needs none at run time. embed.sh does the same for Make.

set(code "#include <stddef.h>\n#include <string.h>\n\nconst char *embedded_lua(const char *name, size_t *size) {\n")
string(REPEAT "." 64 one_line)

file(GLOB files "${FOLDER}/*.lua")
foreach(file ${files})
  get_filename_component(name "${file}" NAME_WE)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(${one_line})" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  string(APPEND code "    if (strcmp(name, \"${name}\") == 0) {
        static const unsigned char text[] = {\n${bytes}0};
        if (size) *size = sizeof text - 1;
        return (const char *)text;
    }\n")
endforeach()

file(WRITE "${OUTPUT}" "${code}    return NULL;\n}\n")
