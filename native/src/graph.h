/* Expressions in which each distinct subtree is stored once, whichever genome it came from.
   A subtree is known by its id, so two are equal exactly when their ids are. */
#pragma once
#include "internal.h"

typedef struct {
    tg_node node;
    uint32_t operands; /* where their ids start */
} tg_term;

typedef struct {
    const tg_language *language;
    tg_term *terms;
    uint32_t *operands, *table;
    uint32_t count, operand_count, mask;
    uint32_t inputs[3]; /* the ids of x, y and t */
} tg_graph;

/* `room` bounds both the terms to be added and their operands. */
tg_graph tg_graph_new(const tg_language *language, size_t room, tg_arena *arena);
uint32_t tg_apply(tg_graph *graph, uint32_t code, const uint32_t *operands);
uint32_t tg_constant(tg_graph *graph, float value);

typedef struct {
    uint32_t *ids; /* by position */
    uint32_t roots[TG_CHANNELS], trees;
} tg_loaded;

/* Adds a genome, with `inputs` in place of its x, y and t. */
tg_loaded tg_load(tg_graph *graph, const tg_genomes *genomes, size_t item, const uint32_t *inputs,
                  tg_arena *arena);

/* Writes trees as a genome. Returns its length, or 0 if that would be more than `room`. */
uint32_t tg_store(const tg_graph *graph, const uint32_t *roots, uint32_t trees, tg_node *out,
                  uint32_t room, tg_arena *arena);
