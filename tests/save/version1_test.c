// The reader of version 1, against saves that Skulk 0.1.0 wrote. version-1/make_samples.lua tells their
// origin.
#include "save/listing.h"

#include "save/file.h"
#include "support/test.h"

#include <skulk/agent.h>

#include <stdio.h>
#include <stdlib.h>

static const char *const SAMPLES[] = {"door-879", "groups-60", "links-27",      "links-218",
                                      "press-10", "press-112", "obstacles-210", "obstacles-429",
                                      "queue-20", "ring-972",  "scripts-30",    "walker-3"};

/// A zero follows the data.
typedef struct file {
    char *data;
    size_t size;
} file;

static file read_sample(const char *name, const char *extension) {
    enum { LARGEST_SAMPLE = 1 << 16 };
    char path[128];
    snprintf(path, sizeof path, "tests/save/version-1/%s.%s", name, extension);
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);

    file file = {calloc(LARGEST_SAMPLE, 1), 0};
    assert_non_null(file.data);
    file.size = fread(file.data, 1, LARGEST_SAMPLE, stream);
    assert_in_range(file.size, 1, LARGEST_SAMPLE - 1);
    fclose(stream);
    return file;
}

static v1_save decode(file file) {
    reader in;
    uint32_t version;
    v1_save save;
    assert_int_equal(reader_open(&in, file.data, file.size, SAVE_MAGIC, V1_VERSION, "save", &version, NULL),
                     SKULK_OK);
    assert_int_equal(v1_read_save(&in, &save, NULL), SKULK_OK);
    return save;
}

static void list_sample(listing *listing, const char *name) {
    file file = read_sample(name, "save");
    v1_save save = decode(file);
    listing_of_save(listing, &save);
    free(file.data);
}

static listing list_all_samples(void) {
    listing listing = {0};
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) list_sample(&listing, SAMPLES[i]);
    return listing;
}

static void assert_same_lines(const char *name, const char *found, const char *wanted) {
    for (int line = 1; *found || *wanted; line++) {
        int found_length = (int)strcspn(found, "\n");
        int wanted_length = (int)strcspn(wanted, "\r\n");
        if (found_length != wanted_length || memcmp(found, wanted, (size_t)found_length) != 0)
            test_fail("%s.txt:%d has\n%.*s\nbut the reader gives\n%.*s", name, line, wanted_length, wanted,
                      found_length, found);

        found += found_length + strspn(found + found_length, "\n");
        wanted += wanted_length + strspn(wanted + wanted_length, "\r\n");
    }
}

static void each_sample_decodes_to_what_its_world_held(void **state) {
    listing listing = {0};
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        file wanted = read_sample(SAMPLES[i], "txt");
        list_sample(&listing, SAMPLES[i]);
        assert_same_lines(SAMPLES[i], listing.text.items, wanted.data);
        free(wanted.data);
    }
    listing_free(&listing);
}

static void the_samples_use_every_member_and_have_every_flag_both_set_and_clear(void **state) {
    listing listing = list_all_samples();
    assert_true(listing.members.count > 0);
    for (uint32_t i = 0; i < listing.members.count; i++) {
        const member_history *member = &listing.members.items[i];
        if (!member->was_set) test_fail("no sample has the %s of a %s", member->name, member->record);
        if (member->is_flag && !member->was_clear)
            test_fail("every %s in the samples has %s", member->record, member->name);
    }
    listing_free(&listing);
}

// So a reader that swapped any two of them would fail the first test.
static void the_samples_tell_any_two_members_of_a_record_apart(void **state) {
    listing listing = list_all_samples();
    for (uint32_t i = 0; i < listing.members.count; i++) {
        const member_history *one = &listing.members.items[i];
        for (uint32_t k = 0; k < i; k++) {
            const member_history *other = &listing.members.items[k];
            if (strcmp(one->record, other->record) == 0 && one->digest == other->digest)
                test_fail("in every %s, %s equals %s", one->record, one->name, other->name);
        }
    }
    listing_free(&listing);
}

// Forging.

/// Where the flags of the next body in `bodies` are, by the sizes of what version1.h puts before them.
static size_t offset_of_flags(file file, v1_list bodies) {
    enum { SLOT = 4, TRAITS = 97, PRICE = 12, ROUTE = 62, CORNERS = 99, ORDER = 38, SINGLE_BYTES = 3 };
    size_t offset = (size_t)((const char *)bodies.records.at - file.data);

    v1_body body;
    assert_true(v1_next_body(&bodies, &body));
    offset += SLOT + TRAITS + PRICE * body.traits.prices.count + ROUTE + ORDER + SINGLE_BYTES;
    return body.route.corners_left > 0 ? offset + CORNERS : offset;
}

static void overwrite(file file, size_t offset, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++) file.data[offset + i] = (char)(number >> 8 * i);
}

/// Changes the flags of the first body, and mends the checksum.
static void forge_flags(file file, uint32_t flags) {
    size_t end = file.size - sizeof(uint64_t);
    overwrite(file, offset_of_flags(file, decode(file).crowd.bodies), flags, sizeof flags);
    overwrite(file, end, hash_bytes(file.data, end), sizeof(uint64_t));
}

static v1_body first_body(file file) {
    v1_list bodies = decode(file).crowd.bodies;
    v1_body body;
    assert_true(v1_next_body(&bodies, &body));
    return body;
}

/// An empty world on the level of the scenes "queue" and "walker".
static skulk_world *create_yard(void) {
    static const skulk_vec FLOOR[] = {{0, 0, 0}, {30, 0, 0}, {30, 20, 0}, {0, 20, 0}};
    skulk_level *level;
    skulk_world *world;
    assert_int_equal(skulk_level_create(NULL, &level, NULL), SKULK_OK);
    assert_int_equal(skulk_level_add_floor(level, (skulk_shape){FLOOR, COUNT_OF(FLOOR)}, NULL), SKULK_OK);
    assert_int_equal(skulk_world_create(level, NULL, &world, NULL), SKULK_OK);
    skulk_level_destroy(level);
    return world;
}

static void a_forged_save_in_which_a_body_is_both_crowded_and_due_to_skip_its_look_is_played(void **state) {
    file file = read_sample("walker-3", "save");
    v1_body body = first_body(file);
    assert_true(body.flags & V1_BODY_LOOKED_LONG);
    forge_flags(file, body.flags | V1_BODY_CROWDED);
    assert_int_equal(first_body(file).flags, body.flags | V1_BODY_CROWDED);

    skulk_world *world = create_yard();
    assert_int_equal(skulk_world_load(world, file.data, file.size), SKULK_OK);
    for (int i = 0; i < 60; i++) assert_int_equal(skulk_world_step(world, 1.0 / 60), SKULK_OK);

    skulk_vec position;
    size_t count;
    assert_int_equal(skulk_world_positions(world, NULL, &position, 1, &count), SKULK_OK);
    assert_true(position.x > body.position.x + 2);
    skulk_world_destroy(world);
    free(file.data);
}

static void a_forged_save_in_which_a_body_waits_at_a_link_that_is_not_on_its_route_is_refused(void **state) {
    file file = read_sample("queue-20", "save");
    forge_flags(file, first_body(file).flags | V1_BODY_AT_LINK);

    skulk_world *world = create_yard();
    assert_int_equal(skulk_world_load(world, file.data, file.size), SKULK_BAD_DATA);
    assert_string_equal(skulk_world_error(world), "the save's bodies are damaged");
    skulk_world_destroy(world);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_decodes_to_what_its_world_held),
        cmocka_unit_test(the_samples_use_every_member_and_have_every_flag_both_set_and_clear),
        cmocka_unit_test(the_samples_tell_any_two_members_of_a_record_apart),
        cmocka_unit_test(a_forged_save_in_which_a_body_is_both_crowded_and_due_to_skip_its_look_is_played),
        cmocka_unit_test(a_forged_save_in_which_a_body_waits_at_a_link_that_is_not_on_its_route_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
