// Writes the threads of tracks, and the scripts' own coroutines.
#include "lua/guard/blame.h"
#include "lua/keep/packer.h"

// Gives where a thread waits, if it cannot be stored for that; and else NULL.
static const char *view_frames(packer *packer, lua_State *thread) {
    const char *problem = frames_view(packer->region, thread, &packer->views);
    for (uint32_t i = 0; i < packer->views.count && !problem; i++) {
        const frame_view *view = &packer->views.items[i];
        if (view->kind != FRAME_LUA ||
            map_find(&packer->site_numbers, (uintptr_t)(view->proto->code + view->pc)))
            continue;

        const packed_function *function = packer_mention_function(packer, view->proto);
        if (!packer_is_restorable(function))
            problem = "inside a function that is from no script's file";
        else if (function->outline->denies_frames)
            problem = "inside a metamethod";
    }
    return problem;
}

// The function of a frame of C is there only for tracebacks.
static void write_frame_function(packer *packer, writer *out, const frame_view *view) {
    bool has_traceback = view->kind != FRAME_TRACK && view->kind != FRAME_WAIT && view->kind != FRAME_YIELD;
    const census_entry *entry =
        view->kind != FRAME_LUA && has_traceback ? catalogue_find(packer->catalogue, view->function) : NULL;
    if (view->kind == FRAME_LUA || (entry && !entry->is_private))
        packer_write_value(packer, out, view->function);
    else
        packer_write_number(out, IMAGE_NIL);
}

static void write_frame(packer *packer, writer *out, const frame_view *view, bool is_track) {
    holder *holder = &packer->holder;
    bool names_locals =
        is_track && view->kind == FRAME_LUA && view->proto->source && getstr(view->proto->source)[0] == '@';
    if (names_locals) {
        holder->proto = view->proto;
        holder->pc = view->pc;
    }

    write_u8(out, (uint8_t)(view->kind | (view->is_tail_call ? IMAGE_TAIL_CALL : 0)));
    packer_write_number(out, view->kind == FRAME_LUA ? packer_mention_site(packer, view->proto, view->pc)
                                                     : view->value_count);
    packer_write_number(out, view->vararg_count);

    write_frame_function(packer, out, view);
    for (uint32_t i = 0; i < view->vararg_count; i++) packer_write_value(packer, out, s2v(view->varargs + i));
    for (uint32_t i = 0; i < view->value_count; i++) {
        if (names_locals) holder->local = i;
        packer_write_value(packer, out, frames_value(view, i));
    }
    if (names_locals) holder->local = NO_SOURCE;
}

static void write_frames(packer *packer, writer *out, const lua_State *thread, bool is_track) {
    // How far the hook has counted decides when a budget runs out. It also depends on caches.
    if (!packer->keeping->is_hash) {
        packer_write_number(out, (uint64_t)thread->basehookcount);
        packer_write_number(out, (uint64_t)thread->hookcount);
    }

    const frame_view_list *views = &packer->views;
    packer_write_number(out, views->count);
    for (uint32_t i = 0; i < views->count; i++) write_frame(packer, out, &views->items[i], is_track);

    uint32_t first_cell = packer->open_cells.count;
    uint32_t *frame_count = &packer->frame_counts[!is_track];
    frames_list_open_cells(packer->region, thread, views, &packer->open_cells);
    for (uint32_t i = first_cell; i < packer->open_cells.count; i++)
        packer->open_cells.items[i].frame =
            2 * (*frame_count + packer->open_cells.items[i].frame) + !is_track;
    *frame_count += views->count;
}

void packer_write_track(packer *packer, lua_State *thread) {
    const char *problem = view_frames(packer, thread);
    if (!problem) write_frames(packer, &packer->parts[PART_TRACKS], thread, true);
    if (!problem || packer->keeping->is_hash) return;

    packer->keeping->culprit_track = packer->holder.index;
    const char *location = blame_push_location(packer->L, thread) ? lua_tostring(packer->L, -1) : "?";
    luaL_error(packer->L, "%s: it waits %s", location, problem);
}

static bool is_made_by_script(lua_State *L, lua_State *thread) {
    scripts_push_native(L, "coroutines");
    inner_push_object(L, thread);
    bool is_made = lua_rawget(L, -2) != LUA_TNIL;
    lua_pop(L, 2);
    return is_made;
}

static bool has_outdated_frame(const packer *packer) {
    for (uint32_t i = 0; i < packer->views.count; i++)
        if (packer->views.items[i].proto && packer_is_outdated(packer, packer->views.items[i].proto))
            return true;
    return false;
}

void packer_write_coroutine(packer *packer, lua_State *thread) {
    writer *out = &packer->parts[PART_CONTENTS];

    // All that a script can do with a track's thread, from `coroutine.running`, is to hold it.
    bool is_own = is_made_by_script(packer->L, thread);
    bool holds_value = is_own && thread->status != LUA_YIELD && lua_gettop(thread) > 0;
    if (holds_value) {
        write_u8(out, thread->status == LUA_OK ? IMAGE_UNSTARTED : IMAGE_FAILED);
        packer_write_value(packer, out, s2v(POINTER(thread->top) - 1));
        return;
    }

    if (is_own && thread->status == LUA_YIELD) {
        const char *problem = view_frames(packer, thread);
        if (!problem) {
            write_u8(out, IMAGE_SUSPENDED);
            write_frames(packer, out, thread, false);
            return;
        }
        if (!has_outdated_frame(packer))
            packer_refuse(packer, region_format(packer->region, "a coroutine that waits %s", problem));
    }
    write_u8(out, IMAGE_ENDED);
}
