// Saves the run as a recording in the current folder, and says so.
#include "app.h"

#include "cli/console.h"
#include "platform/files.h"

#include <stdio.h>
#include <string.h>

/// A longer name is cut, to leave room for the number and the extension.
enum { LONGEST_STEM = 200 };

void recordings_choose_name(const char *source, char path[MESSAGE_SIZE]) {
    int length = (int)(strlen(source) - strlen(file_extension(source))), number = 0;
    do {
        snprintf(path, MESSAGE_SIZE, "%.*s-%d" RECORDING_EXTENSION, SDL_min(length, LONGEST_STEM), source,
                 ++number);
    } while (system_stamp(path).exists);
}

void recordings_report(sandbox *app, const char *path, skulk_status status, const skulk_error *error) {
    if (status != SKULK_OK) {
        journal_say(&app->log, MESSAGE_REFUSAL, "%s", error->message);
        return;
    }
    journal_say(&app->log, MESSAGE_NOTE, "Saved %s in the current folder; skulk run replays it.", path);
    console_say("Saved %s", path);
}

void recordings_save(sandbox *app, bool starts_here) {
    if (app_is_attached(app)) attached_save_recording(app);
    if (app_is_attached(app) || app->is_seeking) return;

    char path[MESSAGE_SIZE];
    skulk_error error;
    recordings_choose_name(file_name(app->play->recording.scene), path);
    recordings_report(app, path, (starts_here ? session_save_rest : session_save)(app->play, path, &error),
                      &error);
}
