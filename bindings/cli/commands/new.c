// `skulk new`: writes the files of a first project.
#include "cli/commands.h"

#include "base/memory.h"
#include "cli/annotations.h"
#include "platform/files.h"
#include "platform/system.h"

#include <stdio.h>
#include <string.h>

static const char help[] =
    "Usage: skulk new FOLDER\n"
    "\n"
    "Makes a folder with a scene and an enemy that run at once, and the settings with\n"
    "which an editor completes Skulk's API and debugs it. It overwrites nothing.\n";

static const char scene_text[] =
    "-- Play it in a window with `skulk-demo scene.lua`, or without one with `skulk run scene.lua`.\n"
    "local skulk = require \"skulk\"\n"
    "\n"
    "return {\n"
    "  title = \"My first enemy\",\n"
    "  edition = 2,\n"
    "  scripts = \".\",\n"
    "  level = {\n"
    "    floors = { skulk.box(0, 0, 30, 20) },\n"
    "    walls = { skulk.box(14, 6, 16, 14), skulk.circle(22, 15, 1.5) },\n"
    "  },\n"
    "  agents = {\n"
    "    { at = { 10, 10 }, tag = \"Player\", speed = 5, health = 100 },\n"
    "    { at = { 19, 10 }, behaviour = \"enemy\" },\n"
    "  },\n"
    "}\n";

static const char enemy_text[] =
    "-- Change a number or a state, and save: the running scene obeys at once.\n"
    "local skulk = require \"skulk\"\n"
    "local wait, when = skulk.wait, skulk.when\n"
    "\n"
    "return skulk.behaviour {\n"
    "  params = { speed = 3, health = 30, notice = 10, lose = 14, reach = 1.5, leave = 2, cooldown = 1 },\n"
    "  start = \"Wander\",\n"
    "  on = {\n"
    "    hit = function(self, hit)\n"
    "      self.health = self.health - hit.damage\n"
    "      if self.health <= 0 then return \"Dead\" end\n"
    "    end,\n"
    "  },\n"
    "  states = {\n"
    "    Wander = {\n"
    "      run = function(self)\n"
    "        while true do\n"
    "          self:wander(4)\n"
    "          wait(1)\n"
    "        end\n"
    "      end,\n"
    "      when.near(\"Player\", \"notice\"):go \"Chase\",\n"
    "    },\n"
    "    Chase = {\n"
    "      run = function(self) self:follow(self.target) end,\n"
    "      when.reaches(\"reach\"):go \"Attack\",\n"
    "      when.beyond(\"lose\"):go \"Wander\",\n"
    "    },\n"
    "    Attack = {\n"
    "      run = function(self)\n"
    "        while true do\n"
    "          self:face(self.target)\n"
    "          self.target:send(\"hit\", { damage = 10 })\n"
    "          wait(self.cooldown)\n"
    "        end\n"
    "      end,\n"
    "      when.no(when.reaches \"leave\"):go \"Chase\",\n"
    "    },\n"
    "    Dead = {\n"
    "      final = true,\n"
    "      run = function(self)\n"
    "        wait(2)\n"
    "        self:remove()\n"
    "      end,\n"
    "    },\n"
    "  },\n"
    "}\n";

static const char editor_settings[] = "{\n"
                                      "  \"runtime.version\": \"Lua 5.4\",\n"
                                      "  \"workspace.library\": [\".skulk\"],\n"
                                      "  \"workspace.checkThirdParty\": false\n"
                                      "}\n";

static const char launch_settings[] =
    "{\n"
    "  \"version\": \"0.2.0\",\n"
    "  \"configurations\": [\n"
    "    {\n"
    "      \"name\": \"Play the scene\",\n"
    "      \"type\": \"skulk\",\n"
    "      \"request\": \"launch\",\n"
    "      \"program\": \"${workspaceFolder}/scene.lua\"\n"
    "    },\n"
    "    {\n"
    "      \"name\": \"Attach to the game\",\n"
    "      \"type\": \"skulk\",\n"
    "      \"request\": \"attach\",\n"
    "      \"address\": \"${input:address}\",\n"
    "      \"scripts\": \"${workspaceFolder}\"\n"
    "    }\n"
    "  ],\n"
    "  \"inputs\": [\n"
    "    { \"id\": \"address\", \"type\": \"promptString\", \"description\": \"What world:listen() gave\" }\n"
    "  ]\n"
    "}\n";

typedef struct project_file {
    const char *name; ///< Within the project's folder.
    const char *text;
    char *path;
} project_file;

/// The length of the part of `path` that names a folder which is there already. It leaves `path` as it was.
static size_t existing_folder_length(char *path) {
    size_t length = 0;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (system_stamp(path).exists) length = (size_t)(slash - path);
        *slash = '/';
    }
    return length;
}

/// Removes the folders of `path` that are empty, and longer than `existing_length`. It cuts `path` short.
static void remove_new_folders(char *path, size_t existing_length) {
    for (char *slash = strrchr(path, '/'); slash; slash = strrchr(path, '/')) {
        if ((size_t)(slash - path) <= existing_length) return;
        *slash = '\0';
        if (system_stamp(path).is_folder) remove(path);
    }
}

static skulk_status write_file(const project_file *file, skulk_error *error) {
    char *folder = file_folder(NULL, file->path);
    if (!folder) return error_no_memory(error);
    skulk_status status = system_make_folder(folder, error);
    memory_free(NULL, folder);
    TRY(status);

    return system_write_file(file->path, file->text, strlen(file->text), error);
}

/// Writes all of the files, or none. Each call writes the first, and undoes that if any of the rest fails.
static skulk_status write_files(project_file *files, size_t count, skulk_error *error) {
    if (count == 0) return SKULK_OK;

    project_file *first = &files[0];
    size_t existing_length = existing_folder_length(first->path);
    skulk_status status = write_file(first, error);
    if (status == SKULK_OK) {
        status = write_files(files + 1, count - 1, error);
        if (status != SKULK_OK) remove(first->path);
    }

    if (status != SKULK_OK) remove_new_folders(first->path, existing_length);
    return status;
}

/// Whether the file is on the disk with exactly its text.
static bool is_written(const project_file *file) {
    size_t size = strlen(file->text);
    skulk_bytes found = {0};
    if (file_read(NULL, NULL, file->path, size, &found, NULL) != SKULK_OK) return false;

    bool is_same = found.size == size && memcmp(found.data, file->text, size) == 0;
    skulk_bytes_free(&found);
    return is_same;
}

/// The caller frees the files' paths, also on failure.
static skulk_status make_project(const char *folder, project_file *files, size_t count, skulk_error *error) {
    for (size_t i = 0; i < count; i++) {
        files[i].path = file_join(NULL, folder, files[i].name);
        if (!files[i].path) return error_no_memory(error);
    }

    // An attempt that was killed has left the first few files, and this one goes on from there. The last
    // file never counts as left over, so a whole project is refused below.
    size_t done = 0;
    while (done + 1 < count && is_written(&files[done])) done++;

    for (size_t i = done; i < count; i++) {
        if (!system_stamp(files[i].path).exists) continue;
        return error_set(error, SKULK_IO, "%s: is there already, so nothing was written; name a new folder",
                         files[i].path);
    }
    TRY(write_files(files + done, count - done, error));

    for (size_t i = 0; i < count; i++) console_print("%s\n", files[i].path);
    console_say("In that folder, run `skulk-demo scene.lua`, and edit enemy.lua while it plays.");
    return SKULK_OK;
}

int command_new(int count, char **words) {
    const usage_spec usage = {
        .program = "skulk new", .help = help, .min_operands = 1, .max_operands = 1, .operands = "a folder"};
    int status = EXIT_OK;
    if (!arguments_parse(&usage, &count, words, &status)) return status;
    const char *folder = words[0];
    if (!*folder) return usage_error(&usage, "the folder's name is empty");

    project_file files[] = {
        {.name = "scene.lua", .text = scene_text},
        {.name = "enemy.lua", .text = enemy_text},
        {.name = ".vscode/launch.json", .text = launch_settings},
        {.name = ".luarc.json", .text = editor_settings},
        {.name = ".skulk/skulk.lua", .text = annotations_text()},
    };
    skulk_error error;
    if (make_project(folder, files, COUNT_OF(files), &error) != SKULK_OK)
        status = console_fault(error.message);

    for (size_t i = 0; i < COUNT_OF(files); i++) memory_free(NULL, files[i].path);
    return status;
}
