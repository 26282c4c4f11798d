// Reads the threads of tracks, and the scripts' own coroutines.
#include "lua/engine/conditions.h"
#include "lua/engine/threads.h"
#include "lua/keep/unpacker.h"

static void read_frame(unpacker *unpacker) {
    lua_State *L = unpacker->L;
    uint8_t head = read_u8(&unpacker->in);
    unpacker_check(unpacker, (head & ~IMAGE_TAIL_CALL) < FRAME_KINDS);
    frame frame = {.kind = (frame_kind)(head & ~IMAGE_TAIL_CALL),
                   .is_tail_call = head & IMAGE_TAIL_CALL,
                   .function = lua_gettop(L) + 1};

    if (frame.kind == FRAME_LUA)
        frame.plan = unpacker->sites.items[unpacker_read_index(unpacker, unpacker->sites.count)];
    frame.value_count = frame.plan ? frame.plan->site->value_count : unpacker_read_index(unpacker, MAXARG_A);
    frame.vararg_count = unpacker_read_index(unpacker, frame.plan ? LUAI_MAXSTACK : 1);

    int count = (int)(1 + frame.vararg_count + frame.value_count);
    unpacker_check(unpacker, (size_t)count <= unpacker->in.left);
    luaL_checkstack(L, count + LUA_MINSTACK, "a track");
    for (int i = 0; i < count; i++) unpacker_push_value(unpacker);
    region_push(unpacker->region, &unpacker->frames, frame);
}

// Gives the thread its frames, whose values stay on the stack. If they cannot go on, it gives why.
static const char *read_thread(unpacker *unpacker, lua_State *thread, bool is_track) {
    lua_State *L = unpacker->L;
    frame_list *frames = &unpacker->frames;
    uint32_t interval = unpacker_read_index(unpacker, INT32_MAX);
    uint32_t left_of_interval = unpacker_read_index(unpacker, INT32_MAX);

    frames->count = 0;
    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--) read_frame(unpacker);
    unpacker_check(unpacker, frames_are_in_order(frames, is_track));

    const char *problem = frames_find_problem(unpacker->region, frames);
    if (problem) {
        if (is_track) frames_build_remains(L, thread, frames);
    } else {
        unpacker_check(unpacker, frames_are_sound(L, frames));
        frames_reserve(L, thread, frames);
        frames_build(L, thread, frames);
    }

    meter_hook_thread_at(thread, (int)interval);
    if (left_of_interval > 0 && (int)left_of_interval <= thread->basehookcount)
        thread->hookcount = (int)left_of_interval;

    for (const frame *frame = frames->items; frame < frames->items + frames->count; frame++) {
        built_frame built = {frame->plan && !problem ? thread : NULL, frame->plan, frame->base};
        region_push(unpacker->region, &unpacker->built_frames[!is_track], built);
    }
    return problem;
}

void unpacker_read_track(unpacker *unpacker, skulk_kept_track *track) {
    lua_State *L = unpacker->L;
    int top = lua_gettop(L);
    lua_State *thread = threads_take_idle(unpacker->scripts);
    if (!thread) thread = threads_create(L);
    track->memory = (uintptr_t)thread;

    if (!parking_wake(&unpacker->scripts->parking, thread)) stack_raise_no_memory(L);
    const char *problem = read_thread(unpacker, thread, true);
    parking_park(&unpacker->scripts->parking, thread);

    const frame *wait = &unpacker->frames.items[unpacker->frames.count - 1];
    if (problem)
        track->problem = keeping_hold_text(L, problem);
    else if (wait->kind == FRAME_WAIT && wait->value_count > 0)
        track->condition = conditions_to_condition(L, frames_value_index(wait, 0));
    lua_settop(L, top);
}

void unpacker_read_coroutine(unpacker *unpacker, lua_State *thread) {
    lua_State *L = unpacker->L;
    int top = lua_gettop(L);
    image_status status = (image_status)unpacker_read_index(unpacker, IMAGE_SUSPENDED + 1);

    if (status == IMAGE_SUSPENDED) read_thread(unpacker, thread, false);
    if (status == IMAGE_FAILED || status == IMAGE_UNSTARTED) {
        unpacker_push_found_value(unpacker);
        lua_xmove(L, thread, 1);
        if (status == IMAGE_FAILED) thread->status = LUA_ERRRUN;
    }
    lua_settop(L, top);

    scripts_push_native(L, "coroutines");
    inner_push_object(L, thread);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

void unpacker_read_open_cells(unpacker *unpacker) {
    for (uint32_t left = unpacker_read_count(unpacker); left > 0; left--) {
        uint32_t number = unpacker_read_index(unpacker, UINT32_MAX);
        uint32_t index = unpacker_read_index(unpacker, MAXARG_A + 1);
        const unpacked_object *object =
            &unpacker->objects.items[unpacker_read_index(unpacker, unpacker->objects.count)];
        unpacker_check(unpacker, object->cell && number / 2 < unpacker->built_frames[number % 2].count);

        const built_frame *frame = &unpacker->built_frames[number % 2].items[number / 2];
        if (frame->thread && object->is_new)
            frames_open_cell(frame->thread, frame->plan, frame->base, index, object->cell);
    }
}
