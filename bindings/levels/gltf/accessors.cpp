// Reads the numbers that an accessor describes. tinygltf checks none of its offsets, so all are checked here.
#ifdef SKULK_WITH_TINYGLTF

#include "levels/gltf/model.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gltf {

void fail(skulk_status status, const char *format, ...) {
    failure thrown;
    va_list arguments;
    va_start(arguments, format);
    error_write_list(&thrown.error, status, format, arguments);
    va_end(arguments);
    throw thrown;
}

namespace {

struct component_type {
    int id;
    size_t size;
    bool is_signed;
};

component_type find_component_type(int id) {
    static const component_type types[] = {
        {TINYGLTF_COMPONENT_TYPE_BYTE, 1, true},          {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, 1, false},
        {TINYGLTF_COMPONENT_TYPE_SHORT, 2, true},         {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 2, false},
        {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 4, false}, {TINYGLTF_COMPONENT_TYPE_FLOAT, 4, true},
    };
    for (const component_type &type : types)
        if (type.id == id) return type;
    fail(SKULK_BAD_DATA, "an accessor has the componentType %d, which glTF 2.0 does not have", id);
}

// A normalised integer stands for a share, from -1 or 0 up to 1.
double read_component(const unsigned char *bytes, component_type type, bool is_normalised) {
    uint32_t bits = 0;
    for (size_t i = 0; i < type.size; i++) bits |= uint32_t(bytes[i]) << (8 * i);

    if (type.id == TINYGLTF_COMPONENT_TYPE_FLOAT) {
        float number;
        std::memcpy(&number, &bits, sizeof number);
        return number;
    }

    auto range = double(uint64_t(1) << (8 * type.size));
    double largest = (type.is_signed ? range / 2 : range) - 1;
    double number = bits > largest ? bits - range : bits;
    return is_normalised ? std::max(number / largest, -1.0) : number;
}

// Where some elements lie in a buffer view, and how they are stored.
struct element_run {
    int view;
    size_t offset;
    size_t count, width;
    component_type type;
    bool is_normalised;
};

std::vector<double> read_run(const tinygltf::Model &model, const element_run &run) {
    const tinygltf::BufferView &view = item_at(model.bufferViews, run.view, "bufferView");
    const std::vector<unsigned char> &buffer = item_at(model.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset)
        fail(SKULK_BAD_DATA, "bufferView %d reaches past the end of its buffer", run.view);
    if (run.count == 0) return {};

    // tinygltf allows no stride past 252, and the count has been limited, so this cannot overflow.
    size_t element_size = run.width * run.type.size;
    size_t stride = view.byteStride != 0 ? view.byteStride : element_size;
    uint64_t length = uint64_t(run.count - 1) * stride + element_size;
    if (run.offset > view.byteLength || length > view.byteLength - run.offset)
        fail(SKULK_BAD_DATA, "an accessor reaches past the end of bufferView %d", run.view);

    const unsigned char *start = buffer.data() + view.byteOffset + run.offset;
    std::vector<double> numbers(run.count * run.width);
    for (size_t i = 0; i < run.count; i++)
        for (size_t k = 0; k < run.width; k++)
            numbers[i * run.width + k] =
                read_component(start + i * stride + k * run.type.size, run.type, run.is_normalised);
    return numbers;
}

// A sparse accessor lists the elements that differ from those of its view.
void apply_sparse(const tinygltf::Model &model, const tinygltf::Accessor &accessor, element_run run,
                  std::vector<double> &numbers) {
    const auto &sparse = accessor.sparse;
    if (sparse.count < 0 || size_t(sparse.count) > accessor.count)
        fail(SKULK_BAD_DATA, "a sparse accessor changes %d of its %zu elements", sparse.count,
             accessor.count);

    run.count = size_t(sparse.count);
    run.view = sparse.values.bufferView;
    run.offset = size_t(sparse.values.byteOffset);
    std::vector<double> values = read_run(model, run);
    std::vector<double> places =
        read_run(model, {sparse.indices.bufferView, size_t(sparse.indices.byteOffset), run.count, 1,
                         find_component_type(sparse.indices.componentType), false});

    for (size_t i = 0; i < run.count; i++) {
        if (!(places[i] >= 0 && places[i] < double(accessor.count)))
            fail(SKULK_BAD_DATA, "a sparse accessor changes an element that it does not have");
        std::copy_n(&values[i * run.width], run.width, &numbers[size_t(places[i]) * run.width]);
    }
}

} // namespace

void accessor_reader::count(size_t elements) {
    if (elements > GLTF_MAX_ELEMENTS - element_count)
        fail(SKULK_LIMIT, "past the limit of %d vertices and indices, counted for each use of a mesh",
             GLTF_MAX_ELEMENTS);
    element_count += elements;
}

std::vector<double> accessor_reader::read(int index, size_t width) {
    const tinygltf::Accessor &accessor = item_at(model.accessors, index, "accessor");
    if (tinygltf::GetNumComponentsInType(uint32_t(accessor.type)) != int(width))
        fail(SKULK_BAD_DATA, "accessor %d must have %zu numbers to an element", index, width);
    count(std::max<size_t>(accessor.count, 1));

    // Without a view, all elements are zero.
    element_run run = {accessor.bufferView,
                       accessor.byteOffset,
                       accessor.count,
                       width,
                       find_component_type(accessor.componentType),
                       accessor.normalized};
    std::vector<double> numbers =
        run.view >= 0 ? read_run(model, run) : std::vector<double>(run.count * width);
    if (accessor.sparse.isSparse) apply_sparse(model, accessor, run, numbers);

    if (!std::all_of(numbers.begin(), numbers.end(), [](double number) { return std::isfinite(number); }))
        fail(SKULK_BAD_DATA, "accessor %d holds a number that is not finite", index);
    return numbers;
}

} // namespace gltf

#endif
