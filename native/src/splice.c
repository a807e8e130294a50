/* One graft at positions that the caller chose, for users' operators. */
#include "trees.h"

typedef struct {
    const tg_language *language;
    const tg_genomes *pair;
    uint32_t cut, scion;
    tg_node *out;
    uint32_t *length;
} splicing;

static void splice_one(void *job, size_t item, tg_arena *arena) {
    (void)item;
    const splicing *s = job;
    const tg_linked recipient = tg_link(s->language, s->pair->nodes[0], s->pair->lengths[0], arena);
    const tg_linked donor = tg_link(s->language, s->pair->nodes[1], s->pair->lengths[1], arena);
    *s->length = tg_graft(s->language, &recipient, s->cut, &donor, s->scion, s->out, arena);
}

bool tg_splice(tg_workers *workers, const tg_language *language, const tg_genomes *pair,
               uint32_t cut, uint32_t scion, tg_node *out, uint32_t *length) {
    splicing job = {language, pair, cut, scion, out, length};
    return tg_for_each(workers, 1, splice_one, &job);
}
