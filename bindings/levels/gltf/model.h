// What the two halves of the walk share: how they fail, and how they read a model's numbers. Only C++
// includes this.
#ifndef SKULK_LEVELS_GLTF_MODEL_H
#define SKULK_LEVELS_GLTF_MODEL_H

#include "levels/gltf/scene.h"

extern "C" {
#include "base/error.h"
}

#include <tiny_gltf.h>

namespace gltf {

/// Thrown to end the walk. gltf_walk_scene catches it.
struct failure {
    skulk_error error;
};

[[noreturn]] void fail(skulk_status status, const char *format, ...) PRINTF_LIKE(2, 3);

/// The item that an index in the file stands for. `what` is its kind, for the message if there is none.
template <typename item> const item &item_at(const std::vector<item> &list, int index, const char *what) {
    if (index < 0 || size_t(index) >= list.size())
        fail(SKULK_BAD_DATA, "it refers to %s %d, and has %zu", what, index, list.size());
    return list[size_t(index)];
}

/// Reads accessors, and holds all that it reads to GLTF_MAX_ELEMENTS.
class accessor_reader {
  public:
    explicit accessor_reader(const tinygltf::Model &source) : model(source) {}

    /// All numbers of an accessor whose elements must have `width` numbers each. They are finite.
    std::vector<double> read(int index, size_t width);

    /// Counts work that goes with this many elements against the limit.
    void count(size_t elements);

  private:
    const tinygltf::Model &model;
    size_t element_count = 0;
};

} // namespace gltf

#endif
