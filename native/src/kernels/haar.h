/* The standard Haar decomposition of Rec. 601 grey, orthonormal at any size.

   Each level replaces pairs of blocks by their mean and their difference. An odd block out waits
   for the next level, and the last pair is weighted by its blocks' lengths (the unbalanced Haar
   basis), so nothing is padded or cropped. Normalising comes last, as one exact factor each, which
   keeps equal coefficients equal. */
#pragma once
#include "pixels.h"

enum { MAX_LEVELS = 32, MAX_SCALES = 2 * MAX_LEVELS, STRIP_LEVELS = 4, STRIP_ROWS = 1 << STRIP_LEVELS };
enum { AHEAD = 2048 };

typedef struct {
    int width, height;
    size_t pitch;   /* of a row of coefficients: a multiple of 64 */
    float **scales; /* each row's normalising factors, to grey levels; equal rows share them */
} haar_plan;

/* Arrays are [height][pitch]. */
typedef struct {
    float *coefficients;
    int16_t *keys; /* the top 16 bits of each magnitude; -1 for the mean and for padding */
    size_t words;  /* of 64 keys */
    int top_key;   /* which no key exceeds */
    double mean;   /* in grey levels */
} spectrum;

static inline int key_of(float value) { return float_bits(value) >> 16 & 0x7fff; }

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
           ROUND_UP(p->height * sizeof(float *), 64);
}

static haar_plan plan_haar(const tg_picture *p, void *memory, tg_arena *arena) {
    haar_plan plan = {p->width, p->height, ROUND_UP((size_t)p->width, 64), NULL};
    float *unused = memory;
    plan.scales = (float **)(unused + MIN(MAX_SCALES, p->height) * plan.pitch);
    const double *across = squared_scales(p->width, arena), *down = squared_scales(p->height, arena);
    for (int row = 0; row < p->height; row++) {
        if (!row || down[row] != down[row - 1]) {
            for (size_t k = 0; k < plan.pitch; k++)
                unused[k] = k < (size_t)p->width ? sqrt(across[k] * down[row]) / 1000 : 0;
            unused += plan.pitch;
        }
        plan.scales[row] = unused - plan.pitch;
    }
    return plan;
}

/* The first level of a row, straight from its bytes. Grey is in thousandths of a level, which
   floats hold exactly. */
INLINE void split_pixels(const tg_picture *p, size_t start, bool grey, float *means, float *out) {
    const uint8_t *r = p->red + start, *g = p->green + start, *b = p->blue + start;
    const int width = p->width, pairs = width / 2;
    const shorts plus = (shorts){0} + 1, minus = (shorts)((ints){0} + (1 - 0x10000));
    for (int pair = 0; pair < pairs; pair += LANES) {
        const shorts red = widened(r + 2 * pair), green = widened(g + 2 * pair), blue = widened(b + 2 * pair);
        /* Planes from the cache of trees are often far from the CPU. */
        __builtin_prefetch(r + 2 * pair + AHEAD), __builtin_prefetch(g + 2 * pair + AHEAD);
        __builtin_prefetch(b + 2 * pair + AHEAD);
        ints sum = dot_pairs(red, plus * 1000), difference = dot_pairs(red, minus * 1000);
        if (!grey) {
            sum = dot_pairs(red, plus * 299) + dot_pairs(green, plus * 587) + dot_pairs(blue, plus * 114);
            difference =
                dot_pairs(red, minus * 299) + dot_pairs(green, minus * 587) + dot_pairs(blue, minus * 114);
        }
        *(floats *)(means + pair) = 0.5f * __builtin_convertvector(sum, floats);
        store_first(out + width - pairs + pair, __builtin_convertvector(difference, floats), pairs - pair);
    }
    if (width % 2) means[pairs] = 299 * r[width - 1] + 587 * g[width - 1] + 114 * b[width - 1];
}

static inline void split_row(haar_level l, float *means, float *out) {
    const float left = means[l.length - 2], right = means[l.length - 1];
    float *details = out + l.length - l.pairs;
    for (int pair = 0; pair < l.pairs; pair += LANES) {
        const floats a = *(floats *)(means + 2 * pair), b = *(floats *)(means + 2 * pair + LANES);
        const floats even = ALTERNATE(a, b, 0), difference = even - ALTERNATE(a, b, 1);
        *(floats *)(means + pair) = even - 0.5f * difference;
        store_first(details + pair, difference, l.pairs - pair);
    }
    if (l.length % 2) means[l.pairs] = right;
    else if (l.last != l.block) means[l.pairs - 1] = left - pair_share(l, l.pairs - 1) * (left - right);
}

/* The last levels of LANES rows. Each is now shorter than a vector, so they go side by side. */
static inline void finish_rows(haar_level l, const float *means, float *out, size_t pitch) {
    const int length = l.length;
    floats columns[LANES], done[LANES] = {0};
    for (int row = 0; row < LANES; row++) columns[row] = *(const floats *)(means + row * pitch);
    transpose(columns);
    for (; l.pairs; l = next_level(l)) {
        for (int pair = 0; pair < l.pairs; pair++) {
            const floats difference = columns[2 * pair] - columns[2 * pair + 1];
            columns[pair] = columns[2 * pair] - pair_share(l, pair) * difference;
            done[l.length - l.pairs + pair] = difference;
        }
        if (l.length % 2) columns[l.pairs] = columns[l.length - 1];
    }
    done[0] = columns[0];
    transpose(done);
    for (int row = 0; row < LANES; row++) store_first(out + row * pitch, done[row], length);
}

/* Transforms each of `rows` rows, from `top`, into `strip`. */
static void split_across(const tg_picture *p, int top, int rows, size_t pitch, float *means, float *strip) {
    const tg_picture picture = *p; /* a copy, which the stores cannot alias */
    for (int row = 0; row < rows; row++) {
        const size_t start = (size_t)(top + row) * picture.width;
        if (is_grey(&picture)) split_pixels(&picture, start, true, means + row * pitch, strip + row * pitch);
        else split_pixels(&picture, start, false, means + row * pitch, strip + row * pitch);
    }
    /* Rows are the inner loop, so that no load waits for the store just before it. */
    haar_level l = next_level(first_level(picture.width));
    for (; l.length > LANES; l = next_level(l))
        for (int row = 0; row < rows; row++) split_row(l, means + row * pitch, strip + row * pitch);
    for (int row = 0; row < rows; row += LANES) finish_rows(l, means + row * pitch, strip + row * pitch, pitch);
}

/* Merges `lower` into `upper`, and makes their difference a row of the spectrum. */
static inline void emit_row(const haar_plan *plan, const spectrum *s, size_t row, float *upper,
                            const float *lower, float share) {
    const size_t pitch = plan->pitch;
    const float *scales = plan->scales[row];
    float *coefficients = s->coefficients + row * pitch;
    int16_t *keys = s->keys + row * pitch;
    for (size_t at = 0; at < pitch; at += 2 * LANES) {
        floats scaled[2];
        for (size_t half = 0, k = at; half < 2; half++, k += LANES) {
            const floats a = *(floats *)(upper + k), difference = a - *(const floats *)(lower + k);
            *(floats *)(upper + k) = a - share * difference;
            *(floats *)(coefficients + k) = scaled[half] = difference * *(const floats *)(scales + k);
        }
        *(shorts *)(keys + at) = upper_halves((ints)scaled[0], (ints)scaled[1]) & 0x7fff;
    }
    for (size_t k = plan->width; k < pitch; k++) keys[k] = -1;
}

/* Runs some levels down `count` blocks, which start at block `first` of level `l`. Their mean is
   left in the first row. Returns the level reached. */
static haar_level split_down(const haar_plan *plan, const spectrum *s, haar_level l, int levels, int first,
                             int count, float *means) {
    for (size_t step = plan->pitch; levels-- && l.pairs; step *= 2, l = next_level(l), count -= count / 2) {
        first /= 2;
        for (int pair = 0; pair < count / 2; pair++)
            emit_row(plan, s, l.length - l.pairs + first + pair, means + 2 * pair * step,
                     means + (2 * pair + 1) * step, pair_share(l, first + pair));
    }
    return l;
}

/* Works in strips that stay in the nearest cache, and then on the strips' means. */
static spectrum haar(const haar_plan *plan, const tg_picture *p, tg_arena *arena) {
    const size_t pitch = plan->pitch, count = pitch * plan->height, row_bytes = pitch * sizeof(float);
    /* No coefficient exceeds the picture's norm. */
    spectrum s = {TAKE(arena, float, count), TAKE(arena, int16_t, count), count / 64,
                  key_of(256 * sqrtf(p->size)), 0};
    const int strips = (plan->height + STRIP_ROWS - 1) / STRIP_ROWS;
    float *means = memset(tg_take(arena, 2 * STRIP_ROWS * row_bytes), 0, 2 * STRIP_ROWS * row_bytes);
    float *strip = means + STRIP_ROWS * pitch, *coarse = tg_take(arena, strips * row_bytes);
    haar_level l = first_level(plan->height);
    for (int k = 0; k < strips; k++) {
        const int top = k * STRIP_ROWS, rows = MIN(STRIP_ROWS, plan->height - top);
        split_across(p, top, rows, pitch, means, strip);
        l = split_down(plan, &s, first_level(plan->height), STRIP_LEVELS, top, rows, strip);
        memcpy(coarse + k * pitch, strip, row_bytes);
    }
    split_down(plan, &s, l, MAX_LEVELS, 0, strips, coarse);
    s.mean = coarse[0] / 1000.0;
    emit_row(plan, &s, 0, coarse, memset(strip, 0, row_bytes), 0); /* the means, less nothing */
    s.keys[0] = -1;
    return s;
}

static void export_haar(const tg_picture *p, float *coefficients, tg_arena *arena) {
    const haar_plan plan = plan_haar(p, tg_take(arena, plan_bytes(p)), arena);
    const spectrum s = haar(&plan, p, arena);
    for (size_t row = 0; row < (size_t)p->height; row++)
        memcpy(coefficients + row * p->width, s.coefficients + row * plan.pitch, p->width * sizeof(float));
}
