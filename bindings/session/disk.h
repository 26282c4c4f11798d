// Brings files from the disk into a recording, and notices when they change there.
#ifndef SKULK_SESSION_DISK_H
#define SKULK_SESSION_DISK_H

#include "session/recording.h"

/// Appends the file's contents as a version; or, if it is missing, a version that says so. It fails as
/// file_read does, but with no message.
skulk_status disk_add_version(recording *recording, const char *path);

/// Looks at the file's stamp, and tells whether it has been saved since it was last compared. An editor may
/// save in several writes, so a change counts only once two polls agree on it.
bool disk_poll(recorded_file *file);

/// Compares a file that has just been polled with its current version. If they differ, it appends the
/// disk's as a version, and is true. A file that cannot be read counts as unchanged.
bool disk_add_version_if_changed(recording *recording, recorded_file *file);

#endif
