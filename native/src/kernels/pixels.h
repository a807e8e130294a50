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
    uint64_t total = 0;
    for (size_t start = 0; start < count; start += 128 * BYTE_LANES) {
        words sums = {0};
        for (size_t at = start; at < MIN(start + 128 * BYTE_LANES, count); at += BYTE_LANES) {
            const words pairs = *(const words *)(plane + at);
            sums += (pairs & 0xff) + (pairs >> 8);
        }
        for (int k = 0; k < SHORT_LANES; k++) total += sums[k];
    }
    return total;
}

/* Rec. 601 grey, rounded as Pillow does, and padded like a slot. */
static const uint8_t *luma_plane(const tg_picture *p, tg_arena *arena) {
    if (is_grey(p)) return p->red;
    const size_t padded = padded_size(p);
    const uint8_t *restrict r = p->red, *restrict g = p->green, *restrict b = p->blue;
    uint8_t *restrict luma = tg_take(arena, padded);
    for (size_t k = 0; k < padded; k++) luma[k] = (19595 * r[k] + 38470 * g[k] + 7471 * b[k] + 0x8000) >> 16;
    return luma;
}

static double plane_deviation(const uint8_t *plane, size_t count) {
    uint64_t squares = 0;
    for (size_t start = 0; start < count; start += SUM_RUN) {
        int32_t run = 0;
        for (size_t k = start, end = MIN(start + SUM_RUN, count); k < end; k++)
            run += (int16_t)plane[k] * (int16_t)plane[k];
        squares += run;
    }
    const double mean = (double)plane_sum(plane, count) / count;
    return sqrt(fmax((double)squares / count - mean * mean, 0));
}
