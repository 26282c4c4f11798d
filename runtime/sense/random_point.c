// Draws random points until one passes, and falls back on a search.
#include "sense/random_point.h"

#include "planner/work.h"

enum {
    MOST_DRAWS = 400,
    MOST_WALKS_TRIED = 12,
    WORK_PER_DRAW = 300,
    MOST_LISTING_WORK = 20 * WORK_PER_MILLISECOND
};

/// One call in progress.
typedef struct picking {
    point_picker *picker;
    const random_point_request *request;
    const point_query *query;
    job_site site;
    const nav_mesh *mesh;
    random_point *out;
} picking;

// Drawing.

/// Of the floors at a position, a random one. It has no face if there is none.
static mesh_point random_floor_at(const picking *picking, ipoint at) {
    const nav_mesh *mesh = picking->mesh;
    mesh_point chosen = {at, NONE};
    face_cursor cursor;
    faces_in_box(&cursor, mesh, (ibox){at, at});

    double count = 0;
    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        if (mesh->faces.items[face].kind != FACE_FLOOR || !face_holds(mesh, face, at)) continue;
        if (random_unit(picking->request->random) * ++count < 1) chosen.face = face;
    }
    return chosen;
}

/// A point from the square round the origin, if that is smaller than the floor; and else from all the floor.
static mesh_point draw(const picking *picking) {
    const nav_mesh *mesh = picking->mesh;
    const lattice *lattice = &mesh->level->lattice;
    random_stream *random = picking->request->random;
    double side = picking->request->has_origin ? 2 * picking->query->within * lattice->scale : INFINITY;

    if (side * side >= mesh->nodes.items[MESH_ROOT].floor_area / 2) {
        nav_spot spot;
        mesh_point place = {.face = NONE};
        if (nav_random_spot(mesh, random, &spot)) mesh_point_of_spot(mesh, spot, &place);
        return place;
    }

    vec2 at = to_lattice(lattice, plan(picking->query->around));
    at.x += (random_unit(random) - 0.5) * side;
    at.y += (random_unit(random) - 0.5) * side;
    return random_floor_at(picking, nearest_point(at));
}

/// Makes every test but that of the walk.
static bool looks_right(const picking *picking, mesh_point place) {
    const point_query *query = picking->query;
    search_space *space = &picking->picker->space;
    space->work += WORK_PER_DRAW;
    if (place.face == NONE || !space_allows(space, place.face)) return false;

    vec3 at = mesh_point_position(picking->mesh, place);
    double straight = vec2_distance(plan(at), plan(query->around));
    if (picking->request->has_origin && (straight < query->beyond || straight > query->within)) return false;
    return space_fits(space, place) && point_query_judge_sight(query, at, &space->work) == POINT_FITS;
}

/// Sets `is_found` if a short search finds a walk to `out->at` that is short enough. False if memory runs
/// out.
static bool try_walk(const picking *picking) {
    const point_query *query = picking->query;
    plan_job *job = &picking->picker->search.job;
    plan_query walk = {
        .from = query->around,
        .to = picking->out->at,
        .radius = query->radius,
        .effort = isinf(query->within) ? PLAN_QUICK : PLAN_GLANCE,
        .must_reach = true,
        .prices = query->prices,
        .price_count = query->price_count,
    };
    bool has_memory = plan_job_begin_on_snapshot(job, &picking->site, &walk, NULL) == SKULK_OK &&
                      plan_job_run(job, UINT64_MAX, NULL) == SKULK_OK;

    picking->out->is_found =
        has_memory && job->answer.path.complete && job->answer.path.length <= query->within;
    picking->out->work += plan_job_work(job);
    plan_job_stop(job, picking->site.memory);
    return has_memory;
}

static bool pick_by_drawing(const picking *picking) {
    random_point *out = picking->out;
    uint32_t walks = 0;
    for (int i = 0; i < MOST_DRAWS && walks < MOST_WALKS_TRIED && !out->is_found; i++) {
        mesh_point place = draw(picking);
        if (!looks_right(picking, place)) continue;

        out->at = mesh_point_position(picking->mesh, place);
        out->is_found = !picking->request->has_origin;
        if (!out->is_found && !try_walk(picking)) return false;
        walks++;
    }
    return true;
}

// Listing.

static bool pick_by_searching(const picking *picking) {
    point_search *search = &picking->picker->search;
    point_wishes wishes = {.preference = PREFER_NONE, .most_spreading = MOST_LISTING_WORK};
    if (!point_search_start(search, &picking->site, picking->query, &wishes)) return false;
    if (!point_search_run(search, 2 * (uint64_t)MOST_LISTING_WORK)) return false;

    random_point *out = picking->out;
    out->work += point_search_work(search);
    out->is_found = search->found.count > 0;
    if (out->is_found)
        out->at = search->found.items[random_bits(picking->request->random) % search->found.count];
    return true;
}

static void pick_among_faces(const picking *picking) {
    const nav_mesh *mesh = picking->mesh;
    const search_space *space = &picking->picker->space;
    face_cursor cursor;
    faces_in_box(&cursor, mesh, mesh->level->box);

    double count = 0;
    for (uint32_t face; space->work < MOST_LISTING_WORK && (face = next_face(&cursor)) != NONE;) {
        if (mesh->faces.items[face].kind != FACE_FLOOR) continue;

        mesh_point middle = point_samples_middle_of(mesh, face);
        if (looks_right(picking, middle) && random_unit(picking->request->random) * ++count < 1)
            picking->out->at = mesh_point_position(mesh, middle);
    }
    picking->out->is_found = count > 0;
}

bool point_picker_pick(point_picker *picker, const random_point_request *request, random_point *out) {
    const point_query *query = request->query;
    level_snapshot level = snapshot_borrow(request->nav);
    picking picking = {picker, request, query, {request->memory, request->nav, &level}, &level.mesh, out};
    *out = (random_point){.is_found = false};

    plan_query body = {.to = query->around,
                       .radius = query->radius,
                       .prices = query->prices,
                       .price_count = query->price_count};
    if (!space_open(&picker->space, request->memory, &level.mesh, &body)) return false;
    if (!pick_by_drawing(&picking)) return false;

    if (!out->is_found && !request->has_origin) pick_among_faces(&picking);
    out->work += picker->space.work;
    return out->is_found || !request->has_origin || pick_by_searching(&picking);
}

void point_picker_free(point_picker *picker, const skulk_allocator *memory) {
    array_free(memory, &picker->space.area_costs);
    point_search_free(&picker->search, memory);
}
