// Reads an image: it runs the files that the image names, and hands the core its roots.
#include "lua/keep/unpacker.h"

#include "lua/guard/memory.h"
#include "lua/guard/naming.h"
#include "lua/keep/digest.h"
#include "lua/keep/jobs.h"

// As in engine/modules.c.
enum { MOST_MODULES = 16384 };

typedef struct saved_module {
    const char *name;
    uint64_t fingerprint;
    bool is_root;
} saved_module;

static saved_module read_module(unpacker *unpacker) {
    saved_module module = {.name = read_text(&unpacker->in)};
    module.fingerprint = read_u64(&unpacker->in);
    module.is_root = read_u8(&unpacker->in) != 0;
    unpacker_check(unpacker, module.name != NULL);
    return module;
}

static skulk_status explain(skulk_status status, skulk_error *error) {
    if (status != SKULK_BAD_DATA) return status;
    return error_set(error, status, "the save's tracks are damaged: %s", error->message);
}

// Before the behaviours are loaded

// Files can change each other's tables, so they run in the order that they first did.
static void run_prepare(region *region, const census *library, void *context) {
    (void)library;
    lua_State *L = region->L;
    unpacker *unpacker = context;
    unpacker->L = L;

    map known = {0};
    for (uint32_t left = unpacker_read_index(unpacker, MOST_MODULES + 1); left > 0; left--) {
        saved_module module = read_module(unpacker);
        unpacker_check(unpacker,
                       region_put(region, &known, digest_key(digest_text(module.name)))->number++ == 0);

        scripts_push_native(L, "run_saved_module");
        lua_pushstring(L, module.name);
        lua_pushboolean(L, module.is_root);
        lua_call(L, 2, 0);
    }
}

skulk_status image_prepare(void *user, const void *data, size_t size, skulk_error *error) {
    skulk_scripts *scripts = user;
    unpacker unpacker = {.in = {.at = data, .left = size}};
    scripts->keeping.is_loading_image = true;

    uint32_t loan_count = objects_loan_count(&scripts->objects);
    skulk_status status = jobs_run(scripts, run_prepare, &unpacker, error);
    objects_end_loans(&scripts->objects, loan_count);
    return explain(status, error);
}

// After that

static void compare_modules(unpacker *unpacker) {
    map by_name = {0};
    for (uint32_t i = 0; i < unpacker->catalogue.modules.count; i++) {
        census *census = unpacker->catalogue.modules.items[i].census;
        census->is_as_saved = false;
        region_put(unpacker->region, &by_name, census->outlines[0]->name)->pointer = census;
    }

    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--) {
        saved_module module = read_module(unpacker);
        census *census = region_find(&by_name, digest_key(digest_text(module.name)));
        if (census && census->fingerprint == module.fingerprint)
            census->is_as_saved = true;
        else
            unpacker->keeping->is_edited = true;
    }
}

static void read_roots(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    skulk_keeping *keeping = unpacker->keeping;
    for (size_t i = 0; i < keeping->object_count; i++) {
        // The core's object cannot be nil.
        unpacker_push_found_value(unpacker);
        if (lua_isnil(L, -1)) {
            lua_pop(L, 1);
            lua_pushboolean(L, false);
        }
        keeping->objects[i] = objects_lend(&unpacker->scripts->objects, L, -1).as.object;
        lua_pop(L, 1);
    }

    // Only a function that a file has made can be a track of one of its states.
    for (size_t i = 0; i < keeping->code_count; i++) {
        unpacker_push_value(unpacker);
        bool is_of_file = lua_isfunction(L, -1) && catalogue_find(&unpacker->catalogue, inner_at(L, -1));
        keeping->codes[i] = is_of_file ? (void *)lua_topointer(L, -1) : NULL;
        lua_pop(L, 1);
    }
}

static const unpacked_object *read_object_number(unpacker *unpacker) {
    return &unpacker->objects.items[unpacker_read_index(unpacker, unpacker->objects.count)];
}

// Gives objects their values, of this type, in the weak table on top.
static void read_attachments(unpacker *unpacker, int type, bool takes_objects_of_files) {
    lua_State *L = unpacker->L;
    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--) {
        const unpacked_object *object = read_object_number(unpacker);
        inner_push(L, &object->value);
        unpacker_push_found_value(unpacker);

        bool is_allowed = takes_objects_of_files || object->target;
        if (is_allowed && inner_has_identity(&object->value) && lua_type(L, -1) == type)
            lua_rawset(L, -3);
        else
            lua_pop(L, 2);
    }
}

static void read_ages(unpacker *unpacker) {
    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--) {
        const unpacked_object *object = read_object_number(unpacker);
        if (!object->is_new || object->cell) continue;

        inner_push(unpacker->L, &object->value);
        guard_set_creation_number(unpacker->L, -1, ++guard_of(unpacker->L)->heap.created_count);
        lua_pop(unpacker->L, 1);
    }
}

static void read_ending(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    uint64_t named_count = unpacker_read_number(&unpacker->in);
    stack_push_weak_table(L, "k");
    read_attachments(unpacker, LUA_TNUMBER, true);
    naming_stage(L, named_count);

    scripts_push_native(L, "orders");
    read_attachments(unpacker, LUA_TTABLE, false);
    lua_pop(L, 1);

    read_ages(unpacker);
    unpacker_read_open_cells(unpacker);
}

static void run_unpack(region *region, const census *library, void *context) {
    unpacker *unpacker = context;
    unpacker->L = region->L;
    unpacker->region = region;
    unpacker->catalogue = catalogue_of_live_modules(region, library);
    keeping_drop_texts(region->L);
    lua_newtable(region->L);
    unpacker->anchors = lua_gettop(region->L);

    compare_modules(unpacker);
    unpacker_read_strings(unpacker);
    unpacker_read_code(unpacker);
    unpacker_read_objects(unpacker);
    read_roots(unpacker);
    for (size_t i = 0; i < unpacker->keeping->track_count; i++)
        unpacker_read_track(unpacker, &unpacker->keeping->tracks[i]);
    read_ending(unpacker);
}

skulk_status image_unpack(void *user, const void *data, size_t size, skulk_keeping *keeping,
                          skulk_error *error) {
    skulk_scripts *scripts = user;
    unpacker unpacker = {.scripts = scripts, .keeping = keeping, .in = {.at = data, .left = size}};

    // The objects are on loan until all has been read, so a failure leaves none behind.
    uint32_t loan_count = objects_loan_count(&scripts->objects);
    skulk_status status = jobs_run(scripts, run_unpack, &unpacker, error);
    for (size_t i = 0; status == SKULK_OK && i < keeping->object_count; i++)
        objects_retain(&scripts->objects, keeping->objects[i]);
    objects_end_loans(&scripts->objects, loan_count);
    return explain(status, error);
}
