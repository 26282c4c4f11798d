// Has tinygltf parse a file, and walks the nodes of its scene, by the glTF 2.0 specification.
#ifdef SKULK_WITH_TINYGLTF

#include "levels/gltf/model.h"

#include <algorithm>
#include <array>
#include <deque>
#include <new>

namespace gltf {
namespace {

// Thrown when a listener has failed, and so has filled the error itself.
struct passed_on {
    skulk_status status;
};

void pass_on(skulk_status status) {
    if (status != SKULK_OK) throw passed_on{status};
}

// Loading.

struct buffer_files {
    const gltf_listener &listener;
    skulk_status status;
};

// tinygltf gets every file from the listener, and never from the disk.
bool read_buffer(std::vector<unsigned char> *out, std::string *, const std::string &name, void *user) {
    buffer_files &files = *static_cast<buffer_files *>(user);
    struct owned_bytes : skulk_bytes {
        ~owned_bytes() { skulk_bytes_free(this); }
    } bytes{};

    size_t size = 0;
    files.status = files.listener.read_buffer(files.listener.user, name.c_str(), &bytes, &size);
    if (files.status != SKULK_OK) return false;

    const auto *data = static_cast<const unsigned char *>(bytes.data);
    out->assign(data, data + size);
    return true;
}

// Releases after 2.7 ask for a file's size first, and go to the disk unless they have every callback.
template <typename callbacks>
auto answer_for_size(callbacks &out, int) -> decltype(void(out.GetFileSizeInBytes)) {
    out.GetFileSizeInBytes = [](size_t *size, std::string *, const std::string &, void *) {
        *size = 1;
        return true;
    };
}

// For older releases. The `long` makes this overload the second choice.
template <typename callbacks> void answer_for_size(callbacks &, long) {}

// An extension that changes only how things look can be done without.
void check_extension(const std::string &name) {
    if (name.find("compression") != std::string::npos)
        fail(SKULK_UNSUPPORTED, "its meshes are compressed with %.100s; export it without compression",
             name.c_str());

    for (const char *harmless : {"_materials_", "_texture", "_lights_", "_animation_", "KHR_node_",
                                 "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"})
        if (name.find(harmless) != std::string::npos) return;
    fail(SKULK_UNSUPPORTED, "it requires the extension %.100s, which Skulk does not have", name.c_str());
}

void load(const gltf_input &input, const gltf_listener &listener, tinygltf::Model &model) {
    buffer_files files = {listener, SKULK_OK};
    tinygltf::FsCallbacks callbacks = {};
    callbacks.FileExists = [](const std::string &, void *) { return true; };
    callbacks.ExpandFilePath = [](const std::string &name, void *) { return name; };
    callbacks.ReadWholeFile = read_buffer;
    callbacks.WriteWholeFile = [](std::string *, const std::string &, const std::vector<unsigned char> &,
                                  void *) { return false; };
    answer_for_size(callbacks, 0);
    callbacks.user_data = &files;

    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(callbacks);
    loader.SetImageLoader(nullptr, nullptr);

    std::string message, warning;
    const auto *text = reinterpret_cast<const char *>(input.data);
    bool is_loaded = input.is_binary
                         ? loader.LoadBinaryFromMemory(&model, &message, &warning, input.data, input.size)
                         : loader.LoadASCIIFromString(&model, &message, &warning, text, input.size, "");

    // What a compressed file holds looks damaged to a reader without the extension, so that is told first.
    for (const std::string &name : model.extensionsRequired) check_extension(name);
    const std::string &version = model.asset.version;
    if (!version.empty() && version.compare(0, 2, "2.") != 0)
        fail(SKULK_UNSUPPORTED, "it is glTF %.20s, and Skulk reads 2.0", version.c_str());

    pass_on(files.status);
    if (message.find("bad_alloc") != std::string::npos) throw std::bad_alloc();

    // tinygltf drops a primitive that it cannot parse, and goes on.
    bool has_lost_primitive = message.find("Primitive") != std::string::npos;
    if (!is_loaded || has_lost_primitive)
        fail(SKULK_BAD_DATA, "it is not sound glTF: %.300s", message.substr(0, message.find('\n')).c_str());
}

// Transforms.

// Takes a point (x, y, z) to x, y and z times the first three columns, plus the fourth.
struct transform {
    std::array<skulk_vec, 4> columns = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

    skulk_vec of_direction(skulk_vec v) const {
        const auto &[x, y, z, origin] = columns;
        return {x.x * v.x + y.x * v.y + z.x * v.z, x.y * v.x + y.y * v.y + z.y * v.z,
                x.z * v.x + y.z * v.y + z.z * v.z};
    }

    skulk_vec of_point(skulk_vec point) const {
        skulk_vec turned = of_direction(point);
        return {turned.x + columns[3].x, turned.y + columns[3].y, turned.z + columns[3].z};
    }

    // The transform that does `inner` first, and then this one.
    transform after(const transform &inner) const {
        const auto &[x, y, z, origin] = inner.columns;
        return {{{of_direction(x), of_direction(y), of_direction(z), of_point(origin)}}};
    }

    // Whether its determinant is below zero.
    bool mirrors() const {
        const auto &[x, y, z, origin] = columns;
        skulk_vec cross = {y.y * z.z - y.z * z.y, y.z * z.x - y.x * z.z, y.x * z.y - y.y * z.x};
        return x.x * cross.x + x.y * cross.y + x.z * cross.z < 0;
    }
};

// Scales, turns by a quaternion, and moves. Each of the three is NULL if there is none.
transform compose(const double *translation, const double *rotation, const double *scale) {
    transform result;
    if (rotation) {
        double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
        // A quaternion that was stored in few digits is not quite of length 1.
        double square = x * x + y * y + z * z + w * w;
        double k = square > 0 ? 2 / square : 0;
        result.columns[0] = {1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)};
        result.columns[1] = {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)};
        result.columns[2] = {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)};
    }

    for (size_t i = 0; scale && i < 3; i++) {
        skulk_vec &axis = result.columns[i];
        axis = {axis.x * scale[i], axis.y * scale[i], axis.z * scale[i]};
    }
    if (translation) result.columns[3] = {translation[0], translation[1], translation[2]};
    return result;
}

const double *numbers_or_null(const tinygltf::Node &node, const std::vector<double> &numbers, size_t count,
                              const char *what) {
    if (numbers.empty()) return nullptr;
    if (numbers.size() != count)
        fail(SKULK_BAD_DATA, "the %s of node \"%.100s\" must have %zu numbers", what, node.name.c_str(),
             count);
    return numbers.data();
}

transform local_transform(const tinygltf::Node &node) {
    const double *matrix = numbers_or_null(node, node.matrix, 16, "matrix");
    if (!matrix)
        return compose(numbers_or_null(node, node.translation, 3, "translation"),
                       numbers_or_null(node, node.rotation, 4, "rotation"),
                       numbers_or_null(node, node.scale, 3, "scale"));

    transform result;
    for (size_t i = 0; i < 4; i++) result.columns[i] = {matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]};
    return result;
}

// Extras.

// Turns tinygltf's values into Skulk's, and owns their tables.
struct value_converter {
    std::deque<std::vector<skulk_entry>> tables;

    skulk_value convert(const tinygltf::Value &value) {
        if (value.IsBool()) return skulk_boolean(value.Get<bool>());
        if (value.IsInt()) return skulk_integer(value.GetNumberAsInt());
        if (value.IsReal()) return skulk_number(value.GetNumberAsDouble());
        if (value.IsString()) return skulk_string(value.Get<std::string>().c_str());

        // tinygltf has left out every null.
        std::vector<skulk_entry> &entries = tables.emplace_back();
        for (const tinygltf::Value &item : value.Get<tinygltf::Value::Array>())
            entries.push_back({skulk_integer(int64_t(entries.size()) + 1), convert(item)});
        for (const auto &[key, member] : value.Get<tinygltf::Value::Object>())
            entries.push_back({skulk_string(key.c_str()), convert(member)});
        return skulk_table(entries.data(), entries.size());
    }
};

// `key` is in lower case, and the extras may have it in any.
bool has_text(const tinygltf::Value &extras, const std::string &key) {
    auto is_same_letter = [](char given, char wanted) { return (given | ' ') == wanted; };
    for (const auto &[name, value] : extras.Get<tinygltf::Value::Object>()) {
        bool is_key = std::equal(name.begin(), name.end(), key.begin(), key.end(), is_same_letter);
        if (is_key && !value.Get<std::string>().empty()) return true;
    }
    return false;
}

// Scenery carries tags for reasons of its own, so a tag counts only on a node that holds nothing.
bool is_spawn(const tinygltf::Node &node) {
    if (has_text(node.extras, "behaviour") || has_text(node.extras, "behavior")) return true;
    return has_text(node.extras, "tag") && node.mesh < 0 && node.children.empty();
}

// Meshes.

// Which three of a primitive's vertices make triangle `i`.
std::array<size_t, 3> triangle_corners(int mode, size_t i) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {i + 1, i + 2, 0};
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return {i, i + 1 + i % 2, i + 2 - i % 2};
    return {3 * i, 3 * i + 1, 3 * i + 2};
}

class scene_walker {
  public:
    scene_walker(const tinygltf::Model &source, const gltf_listener &sink)
        : model(source), listener(sink), accessors(source) {}

    // It keeps its own stack, since nodes may nest as deep as there are many.
    void walk(const std::vector<int> &roots) {
        std::vector<bool> is_visited(model.nodes.size());
        std::vector<std::pair<int, transform>> pending;
        for (size_t i = roots.size(); i-- > 0;) pending.emplace_back(roots[i], transform());

        while (!pending.empty()) {
            auto [index, parent] = pending.back();
            pending.pop_back();
            const tinygltf::Node &node = item_at(model.nodes, index, "node");
            if (is_visited[size_t(index)])
                fail(SKULK_BAD_DATA, "node %d has two parents, or is its own ancestor", index);
            is_visited[size_t(index)] = true;

            transform placement = parent.after(local_transform(node));
            if (!visit(node, placement)) continue;
            for (size_t i = node.children.size(); i-- > 0;) pending.emplace_back(node.children[i], placement);
        }
    }

  private:
    const tinygltf::Model &model;
    const gltf_listener &listener;
    accessor_reader accessors;
    size_t placement_count = 0;

    // Returns whether the node's children belong to the level. Those of a spawn are its looks.
    bool visit(const tinygltf::Node &node, const transform &placement) {
        if (listener.ignores(listener.user, node.name.c_str())) return false;
        if (is_spawn(node)) {
            value_converter values;
            gltf_spawn spawn = {node.name.c_str(), placement.columns[3], placement.columns[2],
                                values.convert(node.extras)};
            pass_on(listener.add_spawn(listener.user, &spawn));
            return false;
        }

        if (node.mesh >= 0 && node.skin >= 0)
            listener.skip_skinned(listener.user, node.name.c_str());
        else if (node.mesh >= 0)
            add_instances(node, placement);
        return true;
    }

    // One of the lists of EXT_mesh_gpu_instancing. It is empty if the node has none of that name.
    std::vector<double> read_instance_list(const tinygltf::Value &attributes, const char *key, size_t width) {
        if (!attributes.Has(key)) return {};
        const tinygltf::Value &index = attributes.Get(key);
        return accessors.read(index.IsInt() ? index.GetNumberAsInt() : -1, width);
    }

    void add_instances(const tinygltf::Node &node, const transform &placement) {
        auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
        if (extension == node.extensions.end() || !extension->second.Has("attributes")) {
            add_mesh(node, placement);
            return;
        }

        const tinygltf::Value &attributes = extension->second.Get("attributes");
        std::vector<double> translations = read_instance_list(attributes, "TRANSLATION", 3);
        std::vector<double> rotations = read_instance_list(attributes, "ROTATION", 4);
        std::vector<double> scales = read_instance_list(attributes, "SCALE", 3);
        size_t count = std::max({translations.size() / 3, rotations.size() / 4, scales.size() / 3});

        for (size_t i = 0; i < count; i++) {
            auto element = [i](const std::vector<double> &list, size_t width) {
                return i * width < list.size() ? &list[i * width] : nullptr;
            };
            add_mesh(node, placement.after(
                               compose(element(translations, 3), element(rotations, 4), element(scales, 3))));
        }
    }

    void add_mesh(const tinygltf::Node &node, const transform &placement) {
        const tinygltf::Mesh &mesh = item_at(model.meshes, node.mesh, "mesh");
        placement_count += mesh.primitives.size();
        if (placement_count > GLTF_MAX_PLACEMENTS)
            fail(SKULK_LIMIT, "past the limit of %d uses of primitives", GLTF_MAX_PLACEMENTS);

        // Points and lines are no surface.
        for (const tinygltf::Primitive &primitive : mesh.primitives) {
            bool has_triangles =
                primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
            if (has_triangles && primitive.attributes.count("POSITION"))
                add_primitive(primitive, node.weights.empty() ? mesh.weights : node.weights, placement);
        }
    }

    // The positions, with the morph targets at the weights that the file gives them.
    std::vector<double> read_positions(const tinygltf::Primitive &primitive,
                                       const std::vector<double> &weights) {
        std::vector<double> positions = accessors.read(primitive.attributes.at("POSITION"), 3);
        size_t target_count = std::min(weights.size(), primitive.targets.size());
        accessors.count(target_count);

        for (size_t target = 0; target < target_count; target++) {
            auto found = primitive.targets[target].find("POSITION");
            if (weights[target] == 0 || found == primitive.targets[target].end()) continue;

            std::vector<double> shifts = accessors.read(found->second, 3);
            for (size_t i = 0; i < std::min(shifts.size(), positions.size()); i++)
                positions[i] += weights[target] * shifts[i];
        }
        return positions;
    }

    // The vertices in the order in which they are drawn.
    std::vector<uint32_t> read_order(const tinygltf::Primitive &primitive, size_t vertex_count) {
        std::vector<uint32_t> order;
        if (primitive.indices < 0) {
            for (uint32_t i = 0; i < vertex_count; i++) order.push_back(i);
            return order;
        }

        for (double index : accessors.read(primitive.indices, 1)) {
            if (index < 0 || index >= double(vertex_count))
                fail(SKULK_BAD_DATA, "accessor %d holds the index %.0f, and there are %zu vertices",
                     primitive.indices, index, vertex_count);
            order.push_back(uint32_t(index));
        }
        return order;
    }

    void add_primitive(const tinygltf::Primitive &primitive, const std::vector<double> &weights,
                       const transform &placement) {
        std::vector<double> positions = read_positions(primitive, weights);
        std::vector<skulk_vec> vertices;
        for (size_t i = 0; i < positions.size(); i += 3)
            vertices.push_back(placement.of_point({positions[i], positions[i + 1], positions[i + 2]}));

        std::vector<uint32_t> order = read_order(primitive, vertices.size());
        if (order.size() < 3) return;
        size_t count = primitive.mode == TINYGLTF_MODE_TRIANGLES ? order.size() / 3 : order.size() - 2;

        // A mirror turns the winding round.
        bool is_mirrored = placement.mirrors();
        std::vector<uint32_t> indices;
        for (size_t i = 0; i < count; i++) {
            auto [a, b, c] = triangle_corners(primitive.mode, i);
            indices.insert(indices.end(), {order[a], order[is_mirrored ? c : b], order[is_mirrored ? b : c]});
        }

        const char *material = primitive.material < 0
                                   ? ""
                                   : item_at(model.materials, primitive.material, "material").name.c_str();
        skulk_faces triangles = {vertices.data(), vertices.size(), indices.data(), nullptr, count};
        pass_on(listener.add_triangles(listener.user, &triangles, material));
    }
};

const tinygltf::Scene &choose_scene(const tinygltf::Model &model, const char *name) {
    if (model.scenes.empty()) fail(SKULK_BAD_DATA, "it has no scene");
    if (!name) return item_at(model.scenes, std::max(model.defaultScene, 0), "scene");

    std::string names;
    for (const tinygltf::Scene &scene : model.scenes) {
        if (scene.name == name) return scene;
        names += (names.empty() ? "" : ", ") + scene.name;
    }
    fail(SKULK_NOT_FOUND, "part is \"%.100s\", which is no scene of this file (it has: %.500s)", name,
         names.c_str());
}

} // namespace
} // namespace gltf

skulk_status gltf_walk_scene(const gltf_input *input, const gltf_listener *listener, skulk_error *error) {
    try {
        tinygltf::Model model;
        gltf::load(*input, *listener, model);
        gltf::scene_walker(model, *listener).walk(gltf::choose_scene(model, input->scene_name).nodes);
        return SKULK_OK;
    } catch (const gltf::passed_on &failure) {
        return failure.status;
    } catch (const gltf::failure &failure) {
        *error = failure.error;
        return error->status;
    } catch (const std::bad_alloc &) {
        return error_no_memory(error);
    } catch (const std::exception &exception) {
        return error_set(error, SKULK_BAD_DATA, "it is not sound glTF: %.300s", exception.what());
    }
}

#endif
