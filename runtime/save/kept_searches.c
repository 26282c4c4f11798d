// A track's request for a point, in the section TRAK. It starts with a u8 that is 1 if it is answered, and
// then a list of points is all. Otherwise it has:
//
// - its u32 place in the queue, its seeker's id, a u8 preference, and the f64 `apart`, `beyond` and `within`;
// - a u8 that is 1 if it has an origin, and u8 counts of those to hide from and to be seen by;
// - a place for each of those: an id, a point and an f64 height;
// - a u8 that is 1 if its search is under way. That is as archive_search has it.
#include "brain/agents.h"
#include "brain/internal.h"
#include "brain/point_finder.h"
#include "save/archive.h"
#include "save/archive_snapshot.h"
#include "save/kept.h"
#include "save/members.h"

// No search does this much.
static const uint64_t MOST_WORK = (uint64_t)1 << 48;

// The search under way.

// What a search is given besides what the finder holds.
typedef struct search_progress {
    bool is_elsewhere;
    vec3 position;
    uint64_t work;
} search_progress;

static void archive_distance(archive *archive, double *distance) {
    archive_cost(archive, distance);
    archive_check(archive, isfinite(*distance));
}

static void archive_query(archive *archive, const nav *nav, point_finder *finder) {
    point_query *query = &finder->query;
    archive_double(archive, &query->radius);
    archive_double(archive, &query->height);
    archive_point(archive, &query->around);
    archive_distance(archive, &query->beyond);
    archive_cost(archive, &query->within);
    archive_check(archive, query->radius >= 0 && query->height >= 0 && query->within >= query->beyond);

    archive_count(archive, &query->price_count, PRICE_BYTES);
    if (!archive_check(archive, query->price_count <= MOST_PRICES)) return;
    for (nav_price *price = finder->prices; price < finder->prices + query->price_count; price++) {
        archive_u32(archive, &price->name);
        archive_cost(archive, &price->cost);
        archive_check(archive, nav_has_price_name(nav, price->name));
    }
}

// False if memory runs out.
static bool archive_lists(archive *archive, const skulk_allocator *memory, point_finder *finder) {
    uint32_t count = finder->taken.count;
    archive_count(archive, &count, POINT_BYTES);
    if (!array_reserve(memory, &finder->taken, count)) return false;
    finder->taken.count = count;
    for (uint32_t i = 0; i < count; i++) archive_point(archive, &finder->taken.items[i]);

    count = finder->looks.answers.count;
    archive_count(archive, &count, 1);
    if (!array_reserve(memory, &finder->looks.answers, count)) return false;
    finder->looks.answers.count = count;
    for (uint32_t i = 0; i < count; i++) archive_u8(archive, &finder->looks.answers.items[i]);
    return true;
}

static bool archive_search(archive *archive, const brain *brain, point_finder *finder,
                           search_progress *progress) {
    archive_bool(archive, &finder->is_in_air);
    archive_bool(archive, &progress->is_elsewhere);
    archive_point(archive, &progress->position);
    archive_u64(archive, &progress->work);
    archive_check(archive, progress->work < MOST_WORK);
    archive_query(archive, brain->sim.nav, finder);

    job_site site;
    if (!archive_lists(archive, brain->memory, finder) || point_finder_site(brain, &site) != SKULK_OK)
        return false;
    return archive_snapshot(archive, brain->memory, site.nav, site.snapshot);
}

// Requests.

static void write_place(writer *out, const place *place) {
    write_kept_id(out, place->agent);
    write_vec3(out, place->last.feet);
    write_f64(out, place->last.height);
}

void write_point_request(writer *out, const brain *brain, const point_request *request, uint32_t place) {
    write_u8(out, request->is_answered);
    if (request->is_answered) {
        write_u32(out, request->answer.count);
        for (uint32_t i = 0; i < request->answer.count; i++) write_vec3(out, request->answer.items[i]);
        return;
    }

    const point_terms *terms = &request->terms;
    write_u32(out, place);
    write_kept_id(out, request->seeker);
    write_u8(out, (uint8_t)request->preference);
    write_f64(out, request->apart);
    write_f64(out, terms->beyond);
    write_f64(out, terms->within);

    write_u8(out, terms->has_origin);
    write_u8(out, (uint8_t)terms->hidden_count);
    write_u8(out, (uint8_t)terms->seen_count);
    if (terms->has_origin) write_place(out, &terms->around);
    for (uint32_t i = 0; i < terms->hidden_count + terms->seen_count; i++)
        write_place(out, &request->watchers[i]);

    point_finder *finder = brain->sim.tactics.point_queue.finder;
    bool is_under_way = finder && finder->request == request;
    write_u8(out, is_under_way);
    if (!is_under_way) return;

    const point_search *search = &finder->search;
    search_progress progress = {search->wishes.is_elsewhere, search->wishes.position,
                                point_search_work(search)};
    if (!archive_search(&(archive){.out = out}, brain, finder, &progress)) out->failed = true;
}

static place read_place(const brain *brain, reader *in) {
    place read = {.agent = read_kept_id(brain, in)};
    archive_point(&(archive){.in = in}, &read.last.feet);
    read.last.height = read_between(in, 0, 1e30);
    return read;
}

static skulk_status restore_answer(brain *brain, reader *in, uint32_t waiter, point_request **out) {
    TRY(point_requests_add(brain, &(point_request){.waiter = waiter, .is_answered = true}, NULL, out));

    uint32_t count = read_count(in, POINT_BYTES);
    if (!array_reserve(brain_pool(brain), &(*out)->answer, count)) return error_no_memory(brain->error);
    while ((*out)->answer.count < count) (*out)->answer.items[(*out)->answer.count++] = read_vec3(in);
    return check_section(brain, in, true);
}

static skulk_status restore_search(brain *brain, reader *in, point_request *request) {
    point_finder *finder;
    TRY(point_finder_obtain(brain, &finder));
    TRY(check_section(brain, in, !finder->request));

    search_progress progress = {0};
    if (!archive_search(&(archive){.in = in}, brain, finder, &progress)) return error_no_memory(brain->error);
    TRY(check_section(brain, in, true));
    return point_finder_resume(brain, request, progress.is_elsewhere, progress.position, progress.work);
}

skulk_status restore_point_request(brain *brain, reader *in, uint32_t waiter, point_request **out,
                                   uint32_t *place) {
    if (read_u8(in)) return restore_answer(brain, in, waiter, out);

    *place = read_u32(in);
    point_request draft = {.waiter = waiter, .seeker = read_kept_id(brain, in)};
    uint8_t preference = read_u8(in);
    point_terms *terms = &draft.terms;
    draft.apart = read_finite(in);
    terms->beyond = read_finite(in);
    terms->within = read_f64(in);
    terms->has_origin = read_u8(in);
    terms->hidden_count = read_u8(in);
    terms->seen_count = read_u8(in);

    const agent *seeker = draft.seeker.serial ? agents_find(brain, draft.seeker) : NULL;
    bool has_distances =
        draft.apart >= 0 && terms->beyond >= 0 && (terms->within < 0 || terms->within >= terms->beyond);
    bool has_watchers = terms->hidden_count <= MOST_WATCHERS && terms->seen_count <= MOST_WATCHERS;
    TRY(check_section(brain, in, preference <= SKULK_PREFER_NONE && has_distances && has_watchers));
    TRY(check_section(brain, in, !agent_is_in_play(seeker) || seeker->has_body));
    draft.preference = (skulk_preference)preference;

    struct place watchers[2 * MOST_WATCHERS];
    if (terms->has_origin) terms->around = read_place(brain, in);
    for (uint32_t i = 0; i < terms->hidden_count + terms->seen_count; i++)
        watchers[i] = read_place(brain, in);
    bool is_under_way = read_u8(in);
    TRY(check_section(brain, in, true));

    TRY(point_requests_add(brain, &draft, watchers, out));
    return is_under_way ? restore_search(brain, in, *out) : SKULK_OK;
}
