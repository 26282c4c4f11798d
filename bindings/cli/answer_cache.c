// Keeps answers by their questions, and picks the questions of each request.
#include "cli/answer_cache.h"

#include <stdlib.h>

enum { MOST_QUESTIONS = 2048 };

// An answer that nobody looks up is kept for this many replies. The agents of a crowd are looked up in turn,
// and so each of them only now and then.
enum { REPLIES_KEPT = 8, REPLIES_KEPT_FOR_AGENT = 1024 };

static uint64_t key_of(const question *question) {
    const uint64_t parts[] = {question->topic, question->serial, question->parts,
                              question->name ? hash_bytes(question->name, strlen(question->name)) : 0};
    return hash_bytes(parts, sizeof parts) | 1;
}

static void forget_data(cached_answer *answer) {
    memory_free(NULL, answer->data);
    wire_tables_free(&answer->tables);
    answer->data = NULL;
    answer->size = 0;
    answer->status = SKULK_BUSY;
}

static void destroy(cached_answer *answer) {
    forget_data(answer);
    memory_free(NULL, answer->question.name);
    memory_free(NULL, answer);
}

void cache_free(answer_cache *cache) {
    for (uint32_t i = 0; i < cache->answers.count; i++) destroy(cache->answers.items[i]);
    array_free(NULL, &cache->answers);
    array_free(NULL, &cache->pending);
    map_free(NULL, &cache->by_key);
    *cache = (answer_cache){0};
}

cached_answer *cache_find(const answer_cache *cache, question question) {
    const map_value *found = map_find(&cache->by_key, key_of(&question));
    return found ? found->pointer : NULL;
}

static cached_answer *add(answer_cache *cache, question question) {
    size_t count = (size_t)cache->answers.count + 1;
    if (!array_reserve(NULL, &cache->answers, count) || !map_reserve(NULL, &cache->by_key, count))
        return NULL;

    cached_answer *answer = memory_zeroed(NULL, 1, sizeof *answer);
    if (!answer) return NULL;
    *answer = (cached_answer){.question = question, .key = key_of(&question), .status = SKULK_BUSY};
    answer->question.name = memory_copy_text(NULL, question.name ? question.name : "");
    if (!answer->question.name) {
        destroy(answer);
        return NULL;
    }

    cache->answers.items[cache->answers.count++] = answer;
    map_put(NULL, &cache->by_key, answer->key)->pointer = answer;
    return answer;
}

cached_answer *cache_ask(answer_cache *cache, question question) {
    cached_answer *answer = cache_find(cache, question);
    if (!answer) answer = add(cache, question);
    if (!answer) return NULL;

    answer->asked_at = cache->reply_count;
    if (!answer->is_lasting || answer->status == SKULK_BUSY) answer->is_wanted = true;
    return answer;
}

static void forget_unused(answer_cache *cache) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->answers.count; i++) {
        cached_answer *answer = cache->answers.items[i];
        uint32_t lifetime = answer->question.topic == TOPIC_AGENT ? REPLIES_KEPT_FOR_AGENT : REPLIES_KEPT;
        if (answer->is_lasting || cache->reply_count - answer->asked_at <= lifetime) {
            cache->answers.items[kept++] = answer;
        } else {
            map_remove(&cache->by_key, answer->key);
            destroy(answer);
        }
    }
    cache->answers.count = kept;
}

// There may be thousands of these, and the few others, such as the inspector's, must not wait behind them.
static bool is_about_one_of_crowd(const cached_answer *answer) {
    const question *question = &answer->question;
    return question->topic == TOPIC_AGENT || (question->topic == TOPIC_SHAPES && question->serial != 0);
}

// The oldest answer is the most urgent, and a question that was never answered comes before any. Questions
// that are not about one of a crowd get a head start.
static int64_t urgency_of(const cached_answer *answer) {
    if (answer->answered_at == 0) return is_about_one_of_crowd(answer) ? 0 : INT32_MAX;
    return -(int64_t)answer->answered_at + (is_about_one_of_crowd(answer) ? 0 : REPLIES_KEPT);
}

static int by_urgency(const void *a, const void *b) {
    int64_t left = urgency_of(*(cached_answer *const *)a);
    int64_t right = urgency_of(*(cached_answer *const *)b);
    return (left < right) - (left > right);
}

void cache_write_questions(answer_cache *cache, writer *out) {
    forget_unused(cache);
    cache->pending.count = 0;
    for (uint32_t i = 0; i < cache->answers.count; i++)
        if (cache->answers.items[i]->is_wanted)
            (void)array_push(NULL, &cache->pending, cache->answers.items[i]);
    if (cache->pending.count == 0) return;

    qsort((void *)cache->pending.items, cache->pending.count, sizeof(cached_answer *), by_urgency);
    if (cache->pending.count > MOST_QUESTIONS) cache->pending.count = MOST_QUESTIONS;
    for (uint32_t i = 0; i < cache->pending.count; i++)
        question_write(out, &cache->pending.items[i]->question);
}

bool cache_store(answer_cache *cache, cached_answer *answer, reader data) {
    uint8_t status = read_u8(&data);
    if (data.failed) return false;

    forget_data(answer);
    answer->data = memory_copy_span(NULL, (const char *)data.at, data.left);
    if (!answer->data) return false;

    answer->size = data.left;
    answer->status = (skulk_status)status;
    answer->answered_at = cache->reply_count;
    answer->is_wanted = false;
    return true;
}

void cache_drop_topic(answer_cache *cache, topic topic) {
    for (uint32_t i = 0; i < cache->answers.count; i++)
        if (cache->answers.items[i]->question.topic == topic) forget_data(cache->answers.items[i]);
}
