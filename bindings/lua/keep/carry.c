// Goes through all that the tracks, the fields and the remaining files can reach. It follows the rules by
// which unpacker_values.c reads an image into edited scripts, except that a function which is gone can still
// be called.
#include "lua/keep/carry.h"

#include "lua/engine/conditions.h"
#include "lua/engine/threads.h"
#include "lua/guard/memory.h"
#include "lua/keep/catalogue.h"
#include "lua/keep/frames.h"
#include "lua/keep/jobs.h"

enum { MOST_CONDITION_NESTING = 64 };

typedef struct carrier {
    lua_State *L;
    region *region;
    catalogue old, present;
    int anchors; // The index in the stack of a list of all that has been made, or replaced.

    map matchings;    // By the address of the old outline.
    map plans;        // By the address of the old call.
    map data;         // The tables that fields hold, by address.
    map replacements; // By address. An object that stays is its own.
    ARRAY(GCObject *) unvisited;
    uint32_t nesting;

    ARRAY(table_pair) changes;
    frame_view_list views;
    frame_list frames;
    open_cell_list open_cells;
} carrier;

static void anchor(const carrier *carrier, void *object) {
    inner_push_object(carrier->L, object);
    stack_append(carrier->L, carrier->anchors);
}

static matching *matching_of(carrier *carrier, const outline *old) {
    matching *found = region_find(&carrier->matchings, (uintptr_t)old);
    if (found) return found;

    found = matching_create(carrier->region, old, catalogue_find_outline(&carrier->present, old->name));
    region_put(carrier->region, &carrier->matchings, (uintptr_t)old)->pointer = found;
    return found;
}

// Fields

static void note_data(carrier *carrier, const TValue *value) {
    if (!ttistable(value) || region_put(carrier->region, &carrier->data, inner_address(value))->number++ > 0)
        return;
    region_push(carrier->region, &carrier->unvisited, gcvalue(value));
}

// A table that a field holds is the game's own, whatever becomes of its file.
static void find_data(carrier *carrier, const skulk_keeping *keeping) {
    lua_State *L = carrier->L;
    for (size_t i = 0; i < keeping->object_count; i++) {
        objects_push(&scripts_of(L)->objects, L, keeping->objects[i]);
        note_data(carrier, inner_at(L, -1));
        lua_pop(L, 1);
    }

    while (carrier->unvisited.count > 0) {
        GCObject *table = carrier->unvisited.items[--carrier->unvisited.count];
        table_pair pair;
        for (uint32_t position = 0; inner_next(L, gco2t(table), &position, &pair.key, &pair.value);) {
            note_data(carrier, &pair.key);
            note_data(carrier, &pair.value);
        }
    }
}

// Replacing. Each `replace_` function gives what takes an object's place, or NULL if it stays.

static TValue translate(carrier *carrier, TValue value);

static void visit_cell(carrier *carrier, UpVal *cell) {
    const census_entry *entry = catalogue_find_cell(&carrier->present, cell);
    map_value *known = region_put(carrier->region, &carrier->replacements, (uintptr_t)cell);
    if (known->pointer || (entry && entry->is_private)) return;

    known->pointer = cell;
    region_push(carrier->region, &carrier->unvisited, (GCObject *)cell);
}

static const census_entry *counterpart_of(const carrier *carrier, const census_entry *old) {
    return old ? catalogue_find_name(&carrier->present, old->name) : NULL;
}

static void *replace_table(const carrier *carrier, const TValue *table, const census_entry *old) {
    const census_entry *counterpart = counterpart_of(carrier, old);
    if (!counterpart || !ttistable(&counterpart->value) || map_find(&carrier->data, inner_address(table)))
        return NULL;

    bool has_changed = census_digest(carrier->L, &carrier->old.kinds, old) != old->digest;
    return has_changed ? NULL : hvalue(&counterpart->value);
}

// NULL if the old closure has nothing for it.
static UpVal *find_cell(const carrier *carrier, const LClosure *old, const function_outline *function,
                        int index) {
    UpVal *cell = catalogue_find_variable(&carrier->present, function, index);
    const TString *name = function->proto->upvalues[index].name;

    for (int i = 0; i < old->nupvalues && !cell && name; i++) {
        const TString *old_name = old->p->upvalues[i].name;
        if (!old_name || strcmp(getstr(old_name), getstr(name)) != 0) continue;

        const census_entry *entry = catalogue_find_cell(&carrier->old, old->upvals[i]);
        const census_entry *counterpart = counterpart_of(carrier, entry);
        if (entry && entry->is_variable) return NULL;
        cell = counterpart && counterpart->cell ? counterpart->cell : old->upvals[i];
    }
    return cell;
}

static LClosure *remake_closure(carrier *carrier, const LClosure *old, const function_outline *function) {
    lua_State *L = carrier->L;
    UpVal *cells[MAXUPVAL];
    int count = function->proto->sizeupvalues;
    for (int i = 0; i < count; i++) {
        cells[i] = find_cell(carrier, old, function, i);
        if (!cells[i]) return NULL;
    }

    LClosure *closure = inner_push_closure(L, function->proto);
    for (int i = 0; i < count; i++) inner_give_cell(L, closure, i, cells[i]);
    guard_set_creation_number(L, -1, guard_creation_number_at(old));
    stack_append(L, carrier->anchors);
    return closure;
}

static void *replace_closure(carrier *carrier, const LClosure *closure, const census_entry *old) {
    const function_outline *old_function = catalogue_find_function(&carrier->old, closure->p);
    const function_outline *function =
        old_function
            ? matching_function(matching_of(carrier, old_function->outline), outline_index(old_function))
            : catalogue_find_function(&carrier->present, closure->p);
    if (!function) return NULL;

    LClosure *counterpart =
        old ? catalogue_find_closure(&carrier->present, old->name, old->build, function) : NULL;
    return counterpart || !old_function ? counterpart : remake_closure(carrier, closure, function);
}

static void *replace_condition(carrier *carrier, const TValue *condition, const census_entry *old) {
    lua_State *L = carrier->L;
    const census_entry *counterpart = counterpart_of(carrier, old);
    if (counterpart && contents_kind(&carrier->old.kinds, &counterpart->value) == USERDATA_CONDITION)
        return uvalue(&counterpart->value);
    if (carrier->nesting == MOST_CONDITION_NESTING) return NULL;

    inner_push(L, condition);
    int count = conditions_take_apart(L, -1);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    bool has_changed = false;

    carrier->nesting++;
    for (int i = -count; i < 0; i++) {
        TValue part = translate(carrier, *inner_at(L, i));
        has_changed = has_changed || (iscollectable(&part) && gcvalue(&part) != gcvalue(inner_at(L, i)));
        setobj(L, inner_at(L, i), &part);
    }
    carrier->nesting--;

    if (!has_changed) {
        lua_pop(L, count + 1);
        return NULL;
    }

    conditions_put_together(L, count); // Stack: old, new
    guard_set_creation_number(L, -1, guard_creation_number(L, -2));
    Udata *remade = uvalue(inner_at(L, -1));
    stack_append(L, carrier->anchors);
    lua_pop(L, 1);
    return remade;
}

static void *replace(carrier *carrier, const TValue *value) {
    const census_entry *old = catalogue_find(&carrier->old, value);
    if (ttistable(value)) return replace_table(carrier, value, old);
    if (ttisLclosure(value)) return replace_closure(carrier, clLvalue(value), old);
    return ttisthread(value) ? NULL : replace_condition(carrier, value, old);
}

// Gives what takes the value's place. All that this holds is carried over later.
static TValue translate(carrier *carrier, TValue value) {
    bool can_hold_code = ttistable(&value) || ttisLclosure(&value) || ttisthread(&value) ||
                         contents_kind(&carrier->old.kinds, &value) == USERDATA_CONDITION;
    if (!can_hold_code) return value;

    void *replacement = region_find(&carrier->replacements, inner_address(&value));
    if (replacement) return inner_value_of(replacement);

    // An object must stay alive while its address is a key, also if only a weak table holds it.
    anchor(carrier, gcvalue(&value));
    const census_entry *entry = catalogue_find(&carrier->present, &value);
    replacement = entry ? NULL : replace(carrier, &value);
    if (!replacement) replacement = gcvalue(&value);
    region_put(carrier->region, &carrier->replacements, inner_address(&value))->pointer = replacement;

    map_value *own = region_put(carrier->region, &carrier->replacements, (uintptr_t)replacement);
    bool is_unvisited = !own->pointer || replacement == gcvalue(&value);
    own->pointer = replacement;
    if (is_unvisited && !(entry && entry->is_private))
        region_push(carrier->region, &carrier->unvisited, replacement);
    return inner_value_of(replacement);
}

static void push_translated(carrier *carrier, const TValue *value) {
    TValue translated = translate(carrier, *value);
    inner_push(carrier->L, &translated);
}

// Threads

static const site_plan *plan_of(carrier *carrier, const frame_view *view) {
    uint64_t address = (uintptr_t)(view->proto->code + view->pc);
    const site_plan *plan = region_find(&carrier->plans, address);
    if (plan) return plan;

    const function_outline *old = catalogue_find_function(&carrier->old, view->proto);
    const site *site = sites_describe(carrier->region, old, view->proto, view->pc);
    if (old)
        plan = sites_plan(carrier->region, site, matching_of(carrier, old->outline), outline_index(old),
                          outline_file(view->proto));
    else
        plan = sites_plan_in_place(carrier->region, site, view->proto, view->pc);

    region_put(carrier->region, &carrier->plans, address)->pointer = (void *)plan;
    return plan;
}

static void push_frame(carrier *carrier, const frame_view *view) {
    lua_State *L = carrier->L;
    frame frame = {.kind = view->kind,
                   .is_tail_call = view->is_tail_call,
                   .plan = view->kind == FRAME_LUA ? plan_of(carrier, view) : NULL,
                   .function = lua_gettop(L) + 1,
                   .vararg_count = view->vararg_count,
                   .value_count = view->value_count};
    luaL_checkstack(L, (int)(1 + view->vararg_count + view->value_count) + LUA_MINSTACK, "a track");

    push_translated(carrier, view->function);
    for (uint32_t i = 0; i < view->vararg_count; i++) push_translated(carrier, s2v(view->varargs + i));
    for (uint32_t i = 0; i < view->value_count; i++) push_translated(carrier, frames_value(view, i));
    region_push(carrier->region, &carrier->frames, frame);
}

// Gives why a thread that cannot be taken apart must stop, or NULL if it runs none of the old code.
static const char *explain_old_frames(const carrier *carrier, const lua_State *thread, const char *where) {
    for (const CallInfo *call = thread->ci; call != &thread->base_ci; call = call->previous) {
        const Proto *proto = isLua(call) ? clLvalue(s2v(POINTER(call->func)))->p : NULL;
        if (!proto || !catalogue_find_function(&carrier->old, proto)) continue;

        int line = luaG_getfuncline(proto, (int)(call->u.l.savedpc - proto->code) - 1);
        return region_format(carrier->region, "%s:%d: it waits %s", outline_file(proto), line, where);
    }
    return NULL;
}

// Gives why a suspended thread cannot go on, and then leaves it as it was. The frames' values stay on the
// stack.
static const char *carry_thread(carrier *carrier, lua_State *thread) {
    frame_list *frames = &carrier->frames;
    frames->count = carrier->open_cells.count = 0;
    const char *where = frames_view(carrier->region, thread, &carrier->views);
    if (where) return explain_old_frames(carrier, thread, where);

    for (uint32_t i = 0; i < carrier->views.count; i++) push_frame(carrier, &carrier->views.items[i]);
    const char *problem = frames_find_problem(carrier->region, frames);
    if (problem) return problem;
    if (!frames_are_sound(carrier->L, frames)) return "the expression that its wait is part of has changed";

    frames_list_open_cells(carrier->region, thread, &carrier->views, &carrier->open_cells);
    frames_reserve(carrier->L, thread, frames);
    frames_build(carrier->L, thread, frames);
    for (uint32_t i = 0; i < carrier->open_cells.count; i++) {
        const open_cell *open = &carrier->open_cells.items[i];
        const frame *frame = &frames->items[open->frame];
        frames_open_cell(thread, frame->plan, frame->base, open->index, open->cell);
    }
    return NULL;
}

static void carry_track(carrier *carrier, skulk_kept_track *track) {
    lua_State *L = carrier->L;
    int top = lua_gettop(L);
    lua_State *thread = threads_from_memory(track->memory);
    parking *parking = &scripts_of(L)->parking;

    if (!parking_wake(parking, thread)) stack_raise_no_memory(L);
    const char *problem = carry_thread(carrier, thread);
    parking_park(parking, thread);

    const frame *wait = carrier->frames.count > 0 ? &carrier->frames.items[carrier->frames.count - 1] : NULL;

    if (problem)
        track->problem = keeping_hold_text(L, problem);
    else if (wait && wait->kind == FRAME_WAIT && wait->value_count > 0)
        track->condition = conditions_to_condition(L, frames_value_index(wait, 0));
    lua_settop(L, top);
}

// A script's own coroutine that cannot go on in the new code goes on in the old.
static void visit_coroutine(carrier *carrier, lua_State *thread) {
    lua_State *L = carrier->L;
    int top = lua_gettop(L);
    scripts_push_native(L, "coroutines");
    inner_push_object(L, thread);
    bool is_own = lua_rawget(L, -2) != LUA_TNIL;

    if (is_own && thread->status == LUA_YIELD) carry_thread(carrier, thread);
    if (is_own && thread->status == LUA_OK && thread->ci == &thread->base_ci && lua_gettop(thread) > 0) {
        TValue body = translate(carrier, *s2v(POINTER(thread->top) - 1));
        setobj2s(thread, POINTER(thread->top) - 1, &body);
    }
    lua_settop(L, top);
}

// Visiting

static bool is_replaced(carrier *carrier, const TValue *value) {
    TValue translated = translate(carrier, *value);
    return iscollectable(value) && gcvalue(&translated) != gcvalue(value);
}

static void visit_table(carrier *carrier, Table *table) {
    lua_State *L = carrier->L;
    if (table->metatable) {
        TValue metatable = translate(carrier, inner_value_of(table->metatable));
        inner_set_metatable(L, table, hvalue(&metatable));
    }

    // The table must not change while it is gone through.
    table_pair pair;
    carrier->changes.count = 0;
    for (uint32_t position = 0; inner_next(L, table, &position, &pair.key, &pair.value);) {
        inner_push(L, &pair.key);
        inner_push(L, &pair.value);
        bool has_new_key = is_replaced(carrier, &pair.key);
        if (is_replaced(carrier, &pair.value) || has_new_key) {
            region_push(carrier->region, &carrier->changes, pair);
            stack_append(L, carrier->anchors);
            stack_append(L, carrier->anchors);
        } else {
            lua_pop(L, 2);
        }
    }

    inner_push_object(L, table);
    for (uint32_t i = 0; i < carrier->changes.count; i++) {
        const table_pair *change = &carrier->changes.items[i];
        inner_push(L, &change->key);
        lua_pushnil(L);
        lua_rawset(L, -3);
        push_translated(carrier, &change->key);
        push_translated(carrier, &change->value);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

static void visit(carrier *carrier, GCObject *object) {
    if (object->tt == LUA_VTABLE) visit_table(carrier, gco2t(object));
    if (object->tt == LUA_VTHREAD) visit_coroutine(carrier, gco2th(object));

    for (int i = 0; object->tt == LUA_VLCL && i < gco2lcl(object)->nupvalues; i++)
        visit_cell(carrier, gco2lcl(object)->upvals[i]);
    if (inner_is_cell(object)) {
        TValue value = translate(carrier, *inner_cell_value(gco2upv(object)));
        inner_set_cell(carrier->L, gco2upv(object), &value);
    }
}

// The roots

static void carry_fields_and_codes(carrier *carrier, skulk_keeping *keeping) {
    lua_State *L = carrier->L;
    for (size_t i = 0; i < keeping->object_count; i++) {
        objects_push(&scripts_of(L)->objects, L, keeping->objects[i]);
        push_translated(carrier, inner_at(L, -1));
        if (!lua_isnil(L, -1)) lua_rawseti(L, LUA_REGISTRYINDEX, keeping->objects[i]);
        lua_settop(L, carrier->anchors);
    }

    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts_of(L)->functions);
    for (size_t i = 0; i < keeping->code_count; i++) {
        lua_rawgetp(L, -1, keeping->codes[i]);
        push_translated(carrier, inner_at(L, -1));
        keeping->codes[i] = (void *)lua_topointer(L, -1);
        lua_pop(L, 2);
    }
    lua_pop(L, 1);
}

static void visit_files(carrier *carrier) {
    for (uint32_t i = 0; i < carrier->present.modules.count; i++) {
        const census *census = carrier->present.modules.items[i].census;
        for (const census_entry *entry = census->entries; entry < census->entries + census->entry_count;
             entry++) {
            if (entry->cell)
                visit_cell(carrier, entry->cell);
            else
                translate(carrier, entry->value);
        }
    }
}

static void run_carry(region *region, const census *library, void *context) {
    lua_State *L = region->L;
    skulk_keeping *keeping = context;
    carrier carrier = {.L = L, .region = region, .present = catalogue_of_live_modules(region, library)};
    scripts_push_native(L, "outgoing");
    carrier.old = catalogue_create(region, NULL);
    if (carrier.old.modules.count == 0) return;

    keeping_drop_texts(L);
    lua_newtable(L);
    carrier.anchors = lua_gettop(L);

    find_data(&carrier, keeping);
    carry_fields_and_codes(&carrier, keeping);
    for (size_t i = 0; i < keeping->track_count; i++) {
        threads_prefetch(keeping->tracks, keeping->track_count, i);
        carry_track(&carrier, &keeping->tracks[i]);
    }

    visit_files(&carrier);
    while (carrier.unvisited.count > 0) visit(&carrier, carrier.unvisited.items[--carrier.unvisited.count]);
}

skulk_status carry_over(void *user, skulk_keeping *keeping, skulk_error *error) {
    keeping->is_edited = true;
    return jobs_run(user, run_carry, keeping, error);
}
