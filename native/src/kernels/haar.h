/* The standard Haar decomposition of Rec. 601 grey, orthonormal at any size.

   Each level replaces pairs of blocks by their mean and their difference. An odd block out waits
   for the next level, and the last pair is weighted by its blocks' lengths (the unbalanced Haar
   basis), so nothing is padded or cropped. Normalising comes last, as one exact factor each, which
   keeps equal coefficients equal. */
#pragma once
#include "pixels.h"

enum { MAX_LEVELS = 32, MAX_SCALES = 2 * MAX_LEVELS, STRIP_ROWS = 16 };

typedef struct {
    int width, height;
    size_t pitch;   /* of a row of coefficients: a multiple of 64 */
    uint32_t *rows; /* where the in-place transform leaves each row */
    float **scales; /* each row's normalising factors, to grey levels; equal rows share them */
} haar_plan;

typedef struct {
    int length, pairs; /* blocks before the level, and how many pairs they make */
    int block, last;   /* the length of a whole block and of the last */
} haar_level;

static inline haar_level first_level(int length) { return (haar_level){length, length / 2, 1, 1}; }

static inline haar_level next_level(haar_level l) {
    const int length = l.length - l.pairs;
    return (haar_level){length, length / 2, 2 * l.block, l.length % 2 ? l.last : l.block + l.last};
}

/* The second block's share of a pair's mean. */
static inline float pair_share(haar_level l, int pair) {
    return 2 * pair + 2 == l.length ? (float)l.last / (l.block + l.last) : 0.5f;
}

static double *squared_scales(int length, tg_arena *arena) {
    double *scales = TAKE(arena, double, length);
    scales[0] = length;
    for (haar_level l = first_level(length); l.pairs; l = next_level(l))
        for (int pair = 0; pair < l.pairs; pair++) {
            const double second = 2 * pair + 2 == l.length ? l.last : l.block;
            scales[l.length - l.pairs + pair] = l.block * second / (l.block + second);
        }
    return scales;
}

static size_t plan_bytes(const tg_picture *p) {
    return MIN(MAX_SCALES, p->height) * ROUND_UP((size_t)p->width, 64) * sizeof(float) +
           ROUND_UP(p->height * (sizeof(float *) + sizeof(uint32_t)), 64);
}

static haar_plan plan_haar(const tg_picture *p, void *memory, tg_arena *arena) {
    haar_plan plan = {p->width, p->height, ROUND_UP((size_t)p->width, 64), NULL, NULL};
    float *unused = memory;
    plan.scales = (float **)(unused + MIN(MAX_SCALES, p->height) * plan.pitch);
    plan.rows = (uint32_t *)(plan.scales + p->height);
    const double *across = squared_scales(p->width, arena), *down = squared_scales(p->height, arena);
    for (int row = 0; row < p->height; row++) {
        if (!row || down[row] != down[row - 1]) {
            for (size_t k = 0; k < plan.pitch; k++)
                unused[k] = k < (size_t)p->width ? sqrt(across[k] * down[row]) / 1000 : 0;
            unused += plan.pitch;
        }
        plan.scales[row] = unused - plan.pitch;
    }
    plan.rows[0] = 0;
    for (haar_level l = first_level(p->height); l.pairs; l = next_level(l))
        for (int pair = 0; pair < l.pairs; pair++)
            plan.rows[l.length - l.pairs + pair] = (2 * pair + 1) * l.block;
    return plan;
}

/* Grey in thousandths of a level, which floats hold exactly. */
static inline void load_grey(const tg_picture *p, size_t start, size_t count, float *restrict out) {
    const uint8_t *restrict r = p->red + start, *restrict g = p->green + start, *restrict b = p->blue + start;
    if (is_grey(p))
        for (size_t k = 0; k < count; k++) out[k] = 1000.0f * r[k];
    else
        for (size_t k = 0; k < count; k++) out[k] = 299.0f * r[k] + 587.0f * g[k] + 114.0f * b[k];
}

static inline void split_row(haar_level l, float *means, float *out) {
    const float left = means[l.length - 2], right = means[l.length - 1];
    float *details = out + l.length - l.pairs;
    for (int pair = 0; pair < l.pairs; pair += LANES) {
        const floats a = *(floats *)(means + 2 * pair), b = *(floats *)(means + 2 * pair + LANES);
        const floats even = ALTERNATE(a, b, 0), difference = even - ALTERNATE(a, b, 1);
        *(floats *)(means + pair) = even - 0.5f * difference;
        if (pair + LANES <= l.pairs) *(floats *)(details + pair) = difference;
        else store_first(details + pair, difference, l.pairs - pair);
    }
    if (l.length % 2) means[l.pairs] = right;
    else if (l.last != l.block) means[l.pairs - 1] = left - pair_share(l, l.pairs - 1) * (left - right);
}

/* Returns unnormalised coefficients; see haar_row. The first is the mean, in thousandths. */
static float *haar(const haar_plan *plan, const tg_picture *p, tg_arena *arena) {
    const size_t pitch = plan->pitch;
    float *out = TAKE(arena, float, pitch * plan->height), *means = TAKE(arena, float, pitch * STRIP_ROWS);
    for (int top = 0; top < plan->height; top += STRIP_ROWS) {
        const int rows = MIN(STRIP_ROWS, plan->height - top);
        float *strip = out + top * pitch;
        for (int row = 0; row < rows; row++)
            load_grey(p, (size_t)(top + row) * plan->width, pitch, means + row * pitch);
        if (pitch > (size_t)plan->width) memset(strip, 0, rows * pitch * sizeof *strip);
        /* Rows are the inner loop, so that no load waits for the store just before it. */
        for (haar_level l = first_level(plan->width); l.pairs; l = next_level(l))
            for (int row = 0; row < rows; row++) split_row(l, means + row * pitch, strip + row * pitch);
        for (int row = 0; row < rows; row++) strip[row * pitch] = means[row * pitch];
    }
    for (haar_level l = first_level(plan->height); l.pairs; l = next_level(l))
        for (int pair = 0; pair < l.pairs; pair++) {
            float *upper = out + 2 * pair * l.block * pitch, *lower = upper + l.block * pitch;
            const float share = pair_share(l, pair);
            for (size_t k = 0; k < pitch; k += LANES) {
                const floats a = *(floats *)(upper + k), difference = a - *(floats *)(lower + k);
                *(floats *)(upper + k) = a - share * difference;
                *(floats *)(lower + k) = difference;
            }
        }
    return out;
}

/* A row of coefficients, still to be multiplied by plan->scales[row]. */
static inline const float *haar_row(const haar_plan *plan, const float *transform, size_t row) {
    return transform + plan->rows[row] * plan->pitch;
}

static void export_haar(const tg_picture *p, float *coefficients, tg_arena *arena) {
    const haar_plan plan = plan_haar(p, tg_take(arena, plan_bytes(p)), arena);
    const float *transform = haar(&plan, p, arena);
    for (int row = 0; row < p->height; row++)
        for (int k = 0; k < p->width; k++)
            *coefficients++ = haar_row(&plan, transform, row)[k] * plan.scales[row][k];
}
