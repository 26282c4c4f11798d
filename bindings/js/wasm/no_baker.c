// Stands in for the 3D baker in skulk.wasm, and says where to find it.
#include "levels/formats.h"
#include "levels/solid/solid.h"

#define NEEDS_BAKER "baking 3D geometry needs the baker; import load from \"skulk/baker\""

skulk_status read_obj_file(level_reader *reader, source_file file) {
    return unsupported(reader, whole_file(file.path), NEEDS_BAKER);
}

skulk_status read_gltf_file(level_reader *reader, source_file file) {
    return unsupported(reader, whole_file(file.path), NEEDS_BAKER);
}

skulk_status solid_check_geometry(const skulk_faces *geometry, skulk_error *error) {
    (void)geometry;
    return error_set(error, SKULK_UNSUPPORTED, NEEDS_BAKER);
}

skulk_status solid_add_geometry(const level_reader *reader, const char *name,
                                const solid_geometry *geometry) {
    (void)geometry;
    return unsupported(reader, whole_file(name), NEEDS_BAKER);
}
