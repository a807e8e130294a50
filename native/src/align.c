/* The alignments of Correia and Machado, "Semantic Operators for Evolutionary Art". */
#include "align.h"

#include "graph.h"

tg_view tg_unfold(const tg_language *language, const tg_aligning *aligning, const tg_linked *genome,
                  uint32_t tree, tg_arena *arena) {
    const uint32_t room = MAX(aligning->max_nodes, aligning->method == TG_OPTIMAL ? 1 : genome->length);
    tg_view view = {.places = TAKE(arena, tg_place, room), .count = 1};
    view.places[0] = (tg_place){.at = genome->roots[MIN(tree, genome->trees - 1)], .level = 1};
    for (uint32_t i = 0; i < view.count; i++) {
        tg_place *place = &view.places[i];
        if (genome->nodes[place->at].code == TG_NODE_REFERENCE) place->at = genome->nodes[place->at].target;
        const uint32_t code = genome->nodes[place->at].code, arity = language->arity[code];
        const bool opens = place->level < aligning->max_depth && view.count + arity <= room &&
                           arity <= TG_MAX_OPEN_ARITY && !place->whole;
        place->label = arity && !opens ? TG_NODE_REFERENCE : code;
        place->partner = NONE;
        place->kids = view.count;
        place->arity = opens ? arity : 0;
        for (uint32_t k = place->arity, end = place->at; k--; end = genome->first[end - 1])
            view.places[view.count + k] = (tg_place){.at = end - 1, .parent = i, .level = place->level + 1,
                                                     .whole = aligning->whole[code] >> k & 1};
        view.count += place->arity;
    }
    return view;
}

static void pair_until_different(tg_view *a, tg_view *b) {
    for (uint32_t i = 0; i < a->count; i++) {
        const tg_place *place = &a->places[i];
        if (place->partner == NONE || place->label != b->places[place->partner].label) continue;
        for (uint32_t k = 0; k < place->arity; k++)
            tg_pair(a, place->kids + k, b, b->places[place->partner].kids + k);
    }
}

static uint32_t level_end(const tg_view *view, uint32_t start) {
    uint32_t end = start;
    while (end < view->count && view->places[end].level == view->places[start].level) end++;
    return end;
}

static void pair_by_level(tg_view *a, tg_view *b, stream *random) {
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        const uint32_t a_end = level_end(a, i), b_end = level_end(b, j);
        /* Selection sampling: every choice of nodes to discard from the wider level is as likely. */
        while (i < a_end && j < b_end) {
            const uint32_t in_a = a_end - i, in_b = b_end - j;
            if (below(random, MAX(in_a, in_b)) < MIN(in_a, in_b)) tg_pair(a, i++, b, j++);
            else if (in_a > in_b) i++;
            else j++;
        }
        i = a_end, j = b_end;
    }
}

void tg_pair_up(const tg_language *language, const tg_aligning *aligning, tg_view *a, tg_view *b,
                stream *random, tg_arena *arena) {
    if (aligning->method != TG_OPTIMAL) tg_pair(a, 0, b, 0);
    if (aligning->method == TG_FIRST_DIFFERENCES) pair_until_different(a, b);
    if (aligning->method == TG_CONSTRAINT) pair_by_level(a, b, random);
    if (aligning->method == TG_OPTIMAL) tg_pair_optimally(language, aligning, a, b, arena);
}

/* Pairing by level also joins places whose ancestors are not partners. That need not be an alignment
   of trees at all, so such a pair is priced as two gaps. */
static double cost_of(const tg_language *language, const tg_aligning *aligning, const tg_view *a,
                      const tg_view *b, tg_arena *arena) {
    bool *counts = TAKE(arena, bool, a->count);
    double cost = (double)aligning->gap_cost * (a->count + b->count);
    for (uint32_t i = 0; i < a->count; i++) {
        const uint32_t j = a->places[i].partner, parent = a->places[i].parent;
        counts[i] = j != NONE;
        if (counts[i] && i && aligning->method == TG_CONSTRAINT)
            counts[i] = counts[parent] && a->places[parent].partner == b->places[j].parent;
        if (counts[i]) cost -= tg_saving(language, aligning, a, i, b, j);
    }
    return cost;
}

typedef struct {
    const tg_language *language;
    const tg_aligning *aligning;
    const tg_genomes *parents;
    uint32_t tree;
    stream random;
    tg_pairing *pairing;
} aligning_job;

static void align_one(void *job, size_t item, tg_arena *arena) {
    (void)item;
    aligning_job *j = job;
    const tg_genomes *parents = j->parents;
    tg_graph graph = tg_graph_new(j->language, (size_t)parents->lengths[0] + parents->lengths[1], arena);
    tg_view views[2], *a = &views[0], *b = &views[1];
    for (int side = 0; side < 2; side++) {
        const tg_linked genome = tg_link(j->language, parents->nodes[side], parents->lengths[side], arena);
        views[side] = tg_unfold(j->language, j->aligning, &genome, j->tree, arena);
        views[side].ids = tg_load(&graph, parents, side, graph.inputs, arena).ids;
    }
    tg_pair_up(j->language, j->aligning, a, b, &j->random, arena);
    uint32_t *const pairs = TAKE(arena, uint32_t, 2 * a->count), *end = pairs;
    for (const tg_place *place = a->places; place < a->places + a->count; place++)
        if (place->partner != NONE) *end++ = place->at, *end++ = b->places[place->partner].at;
    *j->pairing = (tg_pairing){pairs, (end - pairs) / 2, cost_of(j->language, j->aligning, a, b, arena)};
}

bool tg_align(tg_workers *workers, const tg_language *language, const tg_aligning *aligning,
              const tg_genomes *parents, uint32_t tree, uint64_t key, tg_pairing *pairing) {
    aligning_job job = {language, aligning, parents, tree, {key, 0}, pairing};
    return tg_for_each(workers, 1, align_one, &job);
}
