// Reads a recording's files from the disk, and compares them with what it holds.
#include "session/disk.h"

#include "platform/files.h"
#include "platform/text.h"
#include "session/file_limits.h"

#include <string.h>

skulk_status disk_add_version(recording *recording, const char *path) {
    bool is_script = text_same_any_case(file_extension(path), ".lua");
    size_t limit = is_script ? MOST_SCRIPT_BYTES : MOST_LEVEL_BYTES;

    skulk_bytes bytes = {0};
    skulk_status status = file_read(NULL, NULL, path, limit, &bytes, NULL);
    if (status != SKULK_OK && status != SKULK_NOT_FOUND) return status;
    return recording_add_version(recording, bytes.data, bytes.size) ? SKULK_OK : SKULK_NO_MEMORY;
}

bool disk_poll(recorded_file *file) {
    file_stamp stamp = system_stamp(file->path);
    bool is_stable = file_stamps_equal(stamp, file->polled_stamp);
    file->polled_stamp = stamp;
    return is_stable && !file_stamps_equal(stamp, file->compared_stamp);
}

static bool versions_equal(const file_version *a, const file_version *b) {
    if (!a->data || !b->data) return a->data == b->data;
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

bool disk_add_version_if_changed(recording *recording, recorded_file *file) {
    ASSERT(file->current_version < recording->versions.count);
    if (disk_add_version(recording, file->path) != SKULK_OK) return false;
    file->compared_stamp = file->polled_stamp;

    const file_version *on_disk = &recording->versions.items[recording->versions.count - 1];
    if (!versions_equal(on_disk, &recording->versions.items[file->current_version])) return true;
    recording_drop_last_version(recording);
    return false;
}
