/* The texture measure: the weighted distance between two pictures' statistics, which need no
   alignment. Variant 2 also rewards having the target's layout. docs/materials.md describes it. */
#pragma once
#include "shapes.h"

enum { LEVELS = 4, WITH_LAYOUT = 2 };

/* Coarse levels have few pixels, so their statistics are mostly chance. */
static const double level_weights[LEVELS] = {1.2, 1, 0.55, 0.2};

typedef struct {
    double spread[COLOURS][LEVELS]; /* its typical responses, in eighths of a grey level */
    double mean[COLOURS], deviation[COLOURS], weight[COLOURS];
    bool with_layout;
    float statistics[MAX_STATISTICS];
    _Alignas(64) int16_t layout[]; /* some of its sheets, to compare in place */
} texture_target;

typedef struct {
    ledger ledger;
    texture_target *target;
    bool is_target; /* then the target is filled in as the walk goes */
    int16_t *layout;
    sheet_stock lasting, scratch;
    int32_t *profile;
    uint64_t *bitmaps;
    sheet energies[COLOURS], luma_spots;
} walk;

static void put_layout(walk *w, double weight, sheet s, double floor) {
    if (!w->target->with_layout) return;
    const sheet wanted = {w->layout, s.pitch, s.rows};
    w->layout += ROUND_UP(sheet_length(s), 32);
    if (w->is_target) memcpy(wanted.at, s.at, sheet_length(s) * sizeof *s.at);
    /* A search would chase what chance can give, so that much counts for nothing. */
    const double agreement = fmax(correlation(s, wanted, floor) - 0.3, 0) / 0.7;
    put(&w->ledger, weight, agreement * agreement);
}

static void calibrate_colour(texture_target *t, int c, sheet picture) {
    double sum = 0, squares = 0;
    for (size_t k = 0; k < sheet_length(picture); k++)
        sum += picture.at[k], squares += picture.at[k] * picture.at[k];
    t->mean[c] = sum / sheet_length(picture);
    t->deviation[c] = sqrt(fmax(squares / sheet_length(picture) - t->mean[c] * t->mean[c], 0)) + 4;
}

static void calibrate_level(texture_target *t, int c, int depth, level v, sheet_stock stock) {
    filter(&v, 128, 0, 0, &stock); /* which halves the responses */
    double energy = 0;
    for (int b = 0; b < BANDS; b++) energy += 4 * sheet_dot(v.bands[b], v.bands[b], 0, 0) / (BANDS * v.count);
    const double spread = t->spread[c][depth] = sqrt(energy) + 3;
    if (depth == !!c) t->weight[c] = c ? 0.6 * spread / (spread + t->spread[0][1]) : 1;
}

/* Returns the colour's next level. */
static sheet describe_level(walk *w, level *v, int c, int depth) {
    ledger *l = &w->ledger;
    const texture_target *t = w->target;
    sheet_stock stock = w->scratch;
    if (w->is_target) calibrate_level(w->target, c, depth, *v, stock);
    const sheet blurred = filter(v, t->spread[c][depth], t->mean[c], t->deviation[c], &stock);
    l->weight = t->weight[c] * level_weights[depth];
    put_strengths(l, v);
    if (!c) put_runs(l, v);
    if (!depth) put_long_lines(l, v, stock);
    if (!c && depth < 2) put_topology(l, v, depth ? 0.6 : 1, w->bitmaps, stock);
    if (!c || depth < 3) {
        const sheet total = new_sheet(&w->lasting, blurred.pitch / 2, blurred.rows / 2);
        put_energies(l, v, total, &stock);
        put_clumps(l, v, total, w->energies[c], &stock);
        if (c) put(l, 1, correlation(total, w->energies[0], v->count));
        if (depth < 2) put_layout(w, 1.5, total, v->count);
        w->energies[c] = total;
    }
    if (depth == 1 || depth == 2) put_layout(w, 1, v->bands[BANDS], v->count);
    if (depth == 2) put_layout(w, 1, v->shade, v->count);
    if (depth < 3) put_straightness(l, v, w->profile);
    if (depth == 1) put_tails(l, 0.15, v->shade, v->shade_unit, v->count);
    if (c) {
        put(l, 0.35, correlation(v->bands[BANDS], w->luma_spots, 0.02 * v->unit * v->unit * v->count));
    } else if (depth) {
        w->luma_spots = new_sheet(&w->lasting, blurred.pitch, blurred.rows);
        memcpy(w->luma_spots.at, v->bands[BANDS].at, sheet_length(blurred) * sizeof *blurred.at);
    }
    return halved(blurred, false, &w->lasting);
}

static size_t room_for(const tg_picture *p) { return sheet_room(ROUND_UP(p->width, 32), ROUND_UP(p->height, 32)); }

/* The eye resolves colour less finely than light, so the opponent colours start at half size. */
static ledger describe(texture_target *t, bool is_target, const tg_picture *p, tg_arena *arena) {
    walk w = {.ledger = {TAKE(arena, float, MAX_STATISTICS), TAKE(arena, float, MAX_STATISTICS), 0, 0},
              .target = t, .is_target = is_target, .layout = t->layout,
              .lasting = {TAKE(arena, int16_t, 14 * room_for(p))},
              .scratch = {TAKE(arena, int16_t, 22 * room_for(p))},
              .profile = TAKE(arena, int32_t, ROUND_UP(MAX(p->width, p->height), 32)),
              .bitmaps = TAKE(arena, uint64_t, room_for(p) / 32)};
    sheet colours[COLOURS];
    load_colours(p, colours, &w.lasting);
    for (int c = 0; is_target && c < COLOURS; c++) calibrate_colour(t, c, colours[c]);
    for (int c = 1; c < COLOURS; c++) colours[c] = halved(colours[c], false, &w.lasting);
    level v = {.width = p->width, .height = p->height};
    for (int depth = 0; depth < LEVELS; depth++, v.width /= 2, v.height /= 2) {
        v.inside = inside_of(colours[0], v.width, v.height, 1, &w.lasting);
        for (int c = 0; c < (depth ? COLOURS : 1); c++) {
            v.picture = colours[c];
            colours[c] = describe_level(&w, &v, c, depth);
        }
    }
    w.ledger.weight = 1;
    for (int c = 0; c < COLOURS; c++)
        put(&w.ledger, 0.01, plane_mean(c ? c > 1 ? p->blue : p->green : p->red, p->size));
    return w.ledger;
}

static void *prepare_texture(const tg_picture *p, int variant, tg_arena *arena) {
    texture_target *t = tg_keep(arena, sizeof *t + 4 * room_for(p) * sizeof *t->layout);
    t->with_layout = variant == WITH_LAYOUT;
    const ledger l = describe(t, true, p, arena);
    memcpy(t->statistics, l.values, l.count * sizeof *l.values);
    return t;
}

static double score_texture(const void *prepared, const tg_picture *p, tg_arena *arena) {
    texture_target *t = (texture_target *)prepared; /* only read, since this is not the target */
    const ledger l = describe(t, false, p, arena);
    double *terms = TAKE(arena, double, l.count);
    for (int k = 0; k < l.count; k++) terms[k] = l.weights[k] * fabsf(l.values[k] - t->statistics[k]);
    return ordered_sum(terms, l.count);
}
