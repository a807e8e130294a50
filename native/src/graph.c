#include "graph.h"

static uint32_t intern(tg_graph *g, tg_node node, const uint32_t *operands) {
    const uint32_t arity = g->language->arity[node.code];
    uint64_t hash = ((uint64_t)node.target << 8 ^ node.code) * 0x9e3779b97f4a7c15u;
    for (uint32_t k = 0; k < arity; k++) hash = (hash + operands[k]) * 0x9e3779b97f4a7c15u;
    uint32_t place = (hash >> 32) & g->mask;
    for (; g->table[place] != NONE; place = (place + 1) & g->mask) {
        const tg_term *term = &g->terms[g->table[place]];
        bool same = term->node.code == node.code && term->node.target == node.target;
        for (uint32_t k = 0; same && k < arity; k++) same = g->operands[term->operands + k] == operands[k];
        if (same) return g->table[place];
    }
    g->terms[g->count] = (tg_term){node, g->operand_count};
    for (uint32_t k = 0; k < arity; k++) g->operands[g->operand_count++] = operands[k];
    return g->table[place] = g->count++;
}

uint32_t tg_apply(tg_graph *graph, uint32_t code, const uint32_t *operands) {
    return intern(graph, (tg_node){.code = code}, operands);
}

uint32_t tg_constant(tg_graph *graph, float value) {
    return intern(graph, (tg_node){TG_NODE_CONSTANT, {.value = value}}, graph->operands);
}

tg_graph tg_graph_new(const tg_language *language, size_t room, tg_arena *arena) {
    room += 3;
    const size_t places = tg_power_of_two(room + room / 2);
    tg_graph g = {.language = language, .mask = places - 1};
    g.terms = TAKE(arena, tg_term, room);
    g.operands = TAKE(arena, uint32_t, room);
    g.table = memset(TAKE(arena, uint32_t, places), 0xff, places * sizeof *g.table);
    for (uint32_t k = 0; k < 3; k++) g.inputs[k] = tg_apply(&g, TG_NODE_X + k, g.operands);
    return g;
}

tg_loaded tg_load(tg_graph *graph, const tg_genomes *genomes, size_t item, const uint32_t *inputs,
                  tg_arena *arena) {
    const uint32_t length = genomes->lengths[item];
    uint32_t *ids = TAKE(arena, uint32_t, 2 * (size_t)length), *const stack = ids + length, *top = stack;
    for (uint32_t at = 0; at < length; at++) {
        const tg_node node = genomes->nodes[item][at];
        top -= graph->language->arity[node.code];
        ids[at] = node.code == TG_NODE_REFERENCE                       ? ids[node.target]
                  : node.code >= TG_NODE_X && node.code < TG_FIRST_OP ? inputs[node.code - TG_NODE_X]
                                                                       : intern(graph, node, top);
        *top++ = ids[at];
    }
    tg_loaded loaded = {.ids = ids, .trees = top - stack};
    /* A grey genome has its one tree in every channel. */
    for (uint32_t k = 0; k < TG_CHANNELS; k++) loaded.roots[k] = stack[MIN(k, loaded.trees - 1)];
    return loaded;
}

uint32_t tg_store(const tg_graph *graph, const uint32_t *roots, uint32_t trees, tg_node *out,
                  uint32_t room, tg_arena *arena) {
    const uint32_t operands_done = 1u << 31;
    uint32_t *placed = memset(TAKE(arena, uint32_t, graph->count), 0xff, graph->count * sizeof *placed);
    uint32_t *const stack = TAKE(arena, uint32_t, graph->operand_count + trees), *top = stack, length = 0;
    while (trees) *top++ = roots[--trees];
    while (top > stack) {
        if (length == room) return 0;
        const uint32_t entry = *--top, id = entry & ~operands_done;
        const tg_term *term = &graph->terms[id];
        if (placed[id] != NONE) {
            out[length++] = (tg_node){TG_NODE_REFERENCE, {.target = placed[id]}};
        } else if (term->node.code < TG_FIRST_OP) {
            out[length++] = term->node;
        } else if (entry & operands_done) {
            out[placed[id] = length++] = term->node;
        } else {
            *top++ = id | operands_done;
            for (uint32_t k = graph->language->arity[term->node.code]; k--;)
                *top++ = graph->operands[term->operands + k];
        }
    }
    return length;
}
