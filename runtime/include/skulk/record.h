/// Records all that a host does to a world, as one file that `skulk run`, the sandbox and `skulk dap` play
/// without the game. Recording never changes a run. See docs/recording.md.
#ifndef SKULK_RECORD_H
#define SKULK_RECORD_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Fill it with skulk_record_options_init. With both members 0, the default, all of the run is kept.
typedef struct skulk_record_options {
    size_t size;
    /// Keep only the end of the run: at least so many seconds of the world's time, and up to twice as many.
    double seconds;
    /// Keep only as much of the end as fits in so many bytes, even if that is less than `seconds`. It must
    /// have room for four saves with their level. With `seconds`, 0 means 64 MiB.
    size_t memory_limit;
} skulk_record_options;

SKULK_API void skulk_record_options_init(skulk_record_options *options);

/// Starts to record, in place of any earlier recording. `options` may be NULL. Keeping only the end, and
/// starting after the first step, need scripts with `keep_tracks`. Fails with SKULK_UNSUPPORTED without that,
/// and if the world has a behaviour that is written in C. It also fails as skulk_world_save does.
SKULK_API skulk_status skulk_world_record(skulk_world *world, const skulk_record_options *options);

/// Gives the bytes of a `.skrec` file that ends at this moment, and goes on recording. Free them with
/// skulk_bytes_free. Fails with SKULK_INVALID if the world is not recording. If the recording has had to be
/// given up, as for lack of memory, this is the call that fails and says why.
SKULK_API skulk_status skulk_world_recording(skulk_world *world, skulk_bytes *out);

/// Frees the recording. It does nothing to a world that is not recording.
SKULK_API skulk_status skulk_world_stop_recording(skulk_world *world);

#ifdef __cplusplus
}
#endif
#endif
