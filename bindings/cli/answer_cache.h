// A game's latest answers. Looking one up also asks for it again, so what the sandbox shows in one frame is
// what the game is asked in the next request, and nothing else.
#ifndef SKULK_CLI_ANSWER_CACHE_H
#define SKULK_CLI_ANSWER_CACHE_H

#include "base/map.h"
#include "debug/wire.h"

typedef struct cached_answer {
    question question; ///< It owns the name.
    uint64_t key;
    bool is_wanted;
    bool is_lasting;                ///< It is asked once, and kept until cache_drop_topic.
    uint32_t asked_at, answered_at; ///< The numbers of replies, which count from 1.

    skulk_status status; ///< SKULK_BUSY until it has been answered.
    char *data;
    size_t size;

    // The data once it has been decoded: an agent for TOPIC_AGENT, and the tables of any values in it.
    agent_summary agent;
    wire_tables tables;
} cached_answer;

/// A zeroed one is empty.
typedef struct answer_cache {
    ARRAY(cached_answer *) answers;
    map by_key;
    ARRAY(cached_answer *) pending; ///< The questions of the request that is out, in order.
    uint32_t reply_count;
} answer_cache;

void cache_free(answer_cache *cache);

/// NULL if it has not been asked lately.
cached_answer *cache_find(const answer_cache *cache, question question);
/// Finds or adds it, and has it asked. NULL if memory runs out.
cached_answer *cache_ask(answer_cache *cache, question question);

/// Writes the wanted questions, those with the oldest answers first, and makes them the pending ones. It
/// forgets what nobody has looked up for a while.
void cache_write_questions(answer_cache *cache, writer *out);
/// Stores one answer of a reply. False if it is malformed, or memory runs out.
bool cache_store(answer_cache *cache, cached_answer *answer, reader data);
/// Treats the topic's questions as never answered.
void cache_drop_topic(answer_cache *cache, topic topic);

static inline reader cached_data(const cached_answer *answer) {
    return (reader){.at = (const uint8_t *)answer->data, .left = answer->size};
}

#endif
