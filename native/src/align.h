/* An alignment pairs places of two trees; a place without a partner is aligned with a gap.

   Through shared subtrees a genome can stand for an exponentially large tree, so only its top is
   unfolded into places. Each subtree below that takes part whole, like a leaf. */
#pragma once
#include "stream.h"
#include "trees.h"

enum { TG_MAX_OPEN_ARITY = 16 }; /* wider ops take part whole */

typedef struct {
    uint32_t at;           /* in the genome */
    uint32_t label;        /* its code, or a reference's if it is an op that takes part whole */
    uint32_t kids, arity;  /* its arguments' places, which are consecutive */
    uint32_t parent, level;
    uint32_t partner;      /* in the other view, or NONE */
    bool crossed;          /* its two arguments face its partner's in reverse */
    bool whole;            /* a whole-number argument */
} tg_place;

/* The top of a tree, level by level and from left to right. */
typedef struct {
    tg_place *places;
    uint32_t count;
    const uint32_t *ids; /* by position in the genome; equal for equal subtrees of either parent */
} tg_view;

tg_view tg_unfold(const tg_language *language, const tg_aligning *aligning, const tg_linked *genome,
                  uint32_t tree, tg_arena *arena);

/* Fills in the partners. */
void tg_pair_up(const tg_language *language, const tg_aligning *aligning, tg_view *a, tg_view *b,
                stream *random, tg_arena *arena);
void tg_pair_optimally(const tg_language *language, const tg_aligning *aligning, tg_view *a, tg_view *b,
                       tg_arena *arena);

static inline void tg_pair(tg_view *a, uint32_t i, tg_view *b, uint32_t j) {
    a->places[i].partner = j;
    b->places[j].partner = i;
}

static inline uint32_t tg_id(const tg_view *view, uint32_t place) {
    return view->ids[view->places[place].at];
}

/* How much less a pair costs than two gaps. */
static inline float tg_saving(const tg_language *language, const tg_aligning *aligning, const tg_view *a,
                              uint32_t i, const tg_view *b, uint32_t j) {
    const float cost = aligning->pair_costs[a->places[i].label * language->code_count + b->places[j].label];
    return 2 * aligning->gap_cost - cost * (tg_id(a, i) != tg_id(b, j));
}
