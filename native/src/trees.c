#include "trees.h"

uint32_t tg_count_trees(const tg_language *language, const tg_node *nodes, uint32_t length) {
    uint32_t height = 0;
    for (uint32_t at = 0; at < length; at++) {
        const tg_node node = nodes[at];
        if (node.code >= language->code_count || language->arity[node.code] > height) return 0;
        const bool sound = node.code == TG_NODE_CONSTANT ? __builtin_fabsf(node.value) <= language->largest
                           : node.code == TG_NODE_REFERENCE
                               ? node.target < at && nodes[node.target].code >= TG_FIRST_OP
                               : node.target == 0;
        if (!sound) return 0;
        height += 1 - language->arity[node.code];
    }
    return height;
}

tg_outline tg_outline_of(const tg_language *language, const tg_node *nodes, uint32_t length) {
    uint32_t ends[TG_CHANNELS + 2] = {0}, height = 0; /* the last takes every greater height */
    bool shares = false;
    for (uint32_t at = 0; at < length; at++) {
        height += 1 - language->arity[nodes[at].code];
        ends[MIN(height, TG_CHANNELS + 1)] = at + 1;
        shares |= nodes[at].code == TG_NODE_REFERENCE;
    }
    return (tg_outline){{0, ends[1], ends[2], ends[3]}, height, shares};
}

tg_linked tg_link(const tg_language *language, const tg_node *nodes, uint32_t length,
                  tg_arena *arena) {
    uint32_t *first = TAKE(arena, uint32_t, length), *depth = TAKE(arena, uint32_t, length);
    tg_linked linked = {.nodes = nodes, .length = length, .first = first, .depth = depth};
    for (uint32_t at = 0; at < length; at++) {
        uint32_t start = at, below = 0;
        for (uint32_t k = language->arity[nodes[at].code]; k; k--) {
            below = MAX(below, depth[start - 1]);
            start = first[start - 1];
        }
        first[at] = start;
        depth[at] = below + 1;
        if (nodes[at].code == TG_NODE_REFERENCE) {
            depth[at] = depth[nodes[at].target];
            linked.shares = true;
        }
    }
    for (uint32_t end = length; end; end = first[end - 1]) linked.trees++;
    for (uint32_t end = length, k = linked.trees; k--; end = first[end - 1]) {
        linked.roots[k] = end - 1;
        linked.deepest = MAX(linked.deepest, depth[end - 1]);
    }
    return linked;
}

typedef struct {
    const tg_linked *genome;
    uint32_t *placed; /* where each op was written, or NONE */
    uint32_t *stack;
} source;

typedef struct {
    const tg_language *language;
    source recipient, donor;
    uint32_t cut, scion;
    tg_node *out;
    uint32_t length;
} grafting;

static source open_source(const tg_linked *genome, tg_arena *arena) {
    uint32_t *placed = TAKE(arena, uint32_t, genome->length);
    memset(placed, 0xff, genome->length * sizeof *placed);
    return (source){genome, placed, TAKE(arena, uint32_t, 2 * (size_t)genome->length)};
}

/* Writes a subtree: each op at its first use, and a reference to it at later ones. */
static void write_subtree(grafting *g, source *from, uint32_t root) {
    const uint32_t operands_done = 1u << 31;
    const tg_node *nodes = from->genome->nodes;
    uint32_t *top = from->stack;
    for (*top++ = root; top > from->stack;) {
        uint32_t at = *--top;
        if (at & operands_done) {
            from->placed[at - operands_done] = g->length;
            g->out[g->length++] = nodes[at - operands_done];
            continue;
        }
        const uint32_t cut = from == &g->recipient ? g->cut : NONE;
        if (at != cut && nodes[at].code == TG_NODE_REFERENCE) at = nodes[at].target;
        if (at == cut) {
            write_subtree(g, &g->donor, g->scion);
        } else if (from->placed[at] != NONE) {
            g->out[g->length++] = (tg_node){TG_NODE_REFERENCE, {.target = from->placed[at]}};
        } else if (nodes[at].code < TG_FIRST_OP) {
            g->out[g->length++] = nodes[at];
        } else {
            *top++ = at | operands_done;
            for (uint32_t k = g->language->arity[nodes[at].code], end = at; k; k--) {
                *top++ = end - 1;
                end = from->genome->first[end - 1];
            }
        }
    }
}

static tg_node *append(tg_node *out, const tg_node *nodes, uint32_t start, uint32_t end) {
    memcpy(out, nodes + start, (end - start) * sizeof *out);
    return out + (end - start);
}

uint32_t tg_graft(const tg_language *language, const tg_linked *recipient, uint32_t cut,
                  const tg_linked *donor, uint32_t scion, tg_node *out, tg_arena *arena) {
    if (!recipient->shares && !donor->shares) {
        tg_node *end = append(out, recipient->nodes, 0, recipient->first[cut]);
        end = append(end, donor->nodes, donor->first[scion], scion + 1);
        return append(end, recipient->nodes, cut + 1, recipient->length) - out;
    }
    grafting g = {language, open_source(recipient, arena), open_source(donor, arena), cut, scion, out, 0};
    for (uint32_t k = 0; k < recipient->trees; k++) write_subtree(&g, &g.recipient, recipient->roots[k]);
    return g.length;
}

typedef struct {
    const tg_language *language;
    const tg_genomes *genomes;
    int trees;
    uint64_t *hashes;
    uint32_t *depths;
} surveying;

static void hash_one(void *job, size_t item, tg_arena *arena) {
    (void)arena;
    const surveying *s = job;
    const tg_node *nodes = s->genomes->nodes[item];
    const tg_outline outline = tg_outline_of(s->language, nodes, s->genomes->lengths[item]);
    for (uint32_t k = 0; k < (uint32_t)s->trees; k++) {
        /* A grey genome in a colour batch has its one tree three times. References may reach back. */
        const uint32_t tree = MIN(k, outline.trees - 1), start = outline.shares ? 0 : outline.bounds[tree];
        uint64_t hash = 0; /* a sum, so that no node waits for the one before */
        for (uint32_t at = start; at < outline.bounds[tree + 1]; at++)
            hash += tg_mix(at - start + 1, (uint64_t)nodes[at].target << 32 | nodes[at].code);
        s->hashes[item * s->trees + k] = hash;
    }
}

bool tg_hash(tg_workers *workers, const tg_language *language, const tg_genomes *genomes, int trees,
             uint64_t *hashes) {
    surveying job = {language, genomes, trees, hashes, NULL};
    return tg_for_each(workers, genomes->count, hash_one, &job);
}

static void depth_of_one(void *job, size_t item, tg_arena *arena) {
    const surveying *s = job;
    s->depths[item] = tg_link(s->language, s->genomes->nodes[item], s->genomes->lengths[item], arena).deepest;
}

bool tg_depths(tg_workers *workers, const tg_language *language, const tg_genomes *genomes, uint32_t *depths) {
    surveying job = {language, genomes, 0, NULL, depths};
    return tg_for_each(workers, genomes->count, depth_of_one, &job);
}
