/* Walking and splicing flat genomes. */
#pragma once
#include "internal.h"

/* Tree k lies from bounds[k] up to bounds[k + 1]. It is quicker to find than links. */
typedef struct {
    uint32_t bounds[TG_CHANNELS + 1], trees;
    bool shares; /* it has references */
} tg_outline;

tg_outline tg_outline_of(const tg_language *language, const tg_node *nodes, uint32_t length);

typedef struct {
    const tg_node *nodes;
    uint32_t length;
    uint32_t *first; /* where each node's subtree starts */
    uint32_t *depth; /* of each node's subtree, through references; a leaf's is 1 */
    uint32_t roots[TG_CHANNELS], trees;
    uint32_t deepest;
    bool shares;
} tg_linked;

tg_linked tg_link(const tg_language *language, const tg_node *nodes, uint32_t length,
                  tg_arena *arena);

/* Writes `recipient` with its subtree at `cut` replaced by `donor`'s at `scion`, and returns the
   length, which is at most the two together. References to the cut subtree get the new one. */
uint32_t tg_graft(const tg_language *language, const tg_linked *recipient, uint32_t cut,
                  const tg_linked *donor, uint32_t scion, tg_node *out, tg_arena *arena);
