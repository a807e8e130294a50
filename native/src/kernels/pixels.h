/* Plain operations on planes. */
#pragma once
#include "simd.h"

static void interleave(const uint8_t *restrict red, const uint8_t *restrict green,
                       const uint8_t *restrict blue, uint8_t *restrict out, size_t count) {
    for (size_t k = 0; k < count; k++)
        out[3 * k] = red[k], out[3 * k + 1] = green[k], out[3 * k + 2] = blue[k];
}

/* Sums of products with a key that changes along the plane, after UMAC's NH. `count` is a multiple
   of 64. Digests are compared within one process only. */
static uint64_t digest(const uint8_t *plane, size_t count) {
    quads key, step, products = {0}, sums = {0};
    for (int k = 0; k < QUAD_LANES; k++) key[k] = tg_mix(1, k), step[k] = tg_mix(2, k);
    for (size_t at = 0; at < count; at += BYTE_LANES) {
        const quads data = *(const quads *)(plane + at);
        products += multiply_halves(data ^ key);
        sums += multiply_halves(data + (key >> 17 ^ key << 29));
        key += step;
    }
    uint64_t hash = 0;
    for (int k = 0; k < QUAD_LANES; k++) hash = tg_mix(tg_mix(hash, products[k]), sums[k]);
    return hash;
}

static inline bool is_grey(const tg_picture *p) { return p->red == p->green && p->red == p->blue; }

static inline size_t padded_size(const tg_picture *p) { return ROUND_UP(p->size, 64) + 64; }

/* Reads on into the plane's zero padding. */
static uint64_t plane_sum(const uint8_t *plane, size_t count) {
    quads sums = {0};
#pragma GCC unroll 4
    for (size_t at = 0; at < count; at += BYTE_LANES) sums += add_bytes(*(const bytes *)(plane + at));
    return total_of(sums);
}

static inline double plane_mean(const uint8_t *plane, size_t count) {
    return (double)plane_sum(plane, count) / count;
}

/* The sum of products. Reads on into the planes' zero padding. */
static uint64_t plane_dot(const uint8_t *a, const uint8_t *b, size_t count) {
    uint64_t total = 0;
    for (size_t start = 0; start < count; start += SUM_RUN) {
        ints sums = {0};
        for (size_t at = start, end = MIN(start + SUM_RUN, count); at < end; at += BYTE_LANES) {
            const words x = *(const words *)(a + at), y = *(const words *)(b + at);
            sums += dot_pairs(half_of(x, 0), half_of(y, 0)) + dot_pairs(half_of(x, 1), half_of(y, 1));
        }
        total += total_of_ints(sums);
    }
    return total;
}

static double plane_deviation(const uint8_t *plane, size_t count) {
    const double mean = plane_mean(plane, count);
    return sqrt(fmax((double)plane_dot(plane, plane, count) / count - mean * mean, 0));
}

/* Pillow's (19595 R + 38470 G + 7471 B + 32768) >> 16, which is G plus weighted R - G and B - G.
   In 16-bit lanes that sum is known roughly, in 128ths, and exactly modulo 1. Their difference is
   within 2/128 of the rounded sum. */
static inline words luma_of(shorts r, shorts g, shorts b) {
    const words red = (words)(r - g), blue = (words)(b - g);
    const shorts rough = multiply_high((shorts)(red << 7), 19595) + multiply_high((shorts)(blue << 7), 7471);
    const shorts fraction = (shorts)(red * 19595 + blue * 7471);
    return (words)(g + ((rough - (fraction >> 9) + 64) >> 7));
}

/* Rec. 601 grey, rounded as Pillow does, and padded like a slot. */
static const uint8_t *luma_plane(const tg_picture *p, tg_arena *arena) {
    if (is_grey(p)) return p->red;
    const size_t padded = padded_size(p);
    const uint8_t *red = p->red, *green = p->green, *blue = p->blue;
    uint8_t *luma = tg_take(arena, padded);
    for (size_t at = 0; at < padded; at += BYTE_LANES) {
        const words r = *(const words *)(red + at), g = *(const words *)(green + at);
        const words b = *(const words *)(blue + at);
        *(words *)(luma + at) = luma_of(half_of(r, 0), half_of(g, 0), half_of(b, 0)) |
                                luma_of(half_of(r, 1), half_of(g, 1), half_of(b, 1)) << 8;
    }
    return luma;
}
