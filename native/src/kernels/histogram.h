/* Counts pixels by a byte, or by a byte and a ninth bit. */
#pragma once
#include "pixels.h"

enum { MAX_BINS = 512, TALLIES = 8 }; /* neighbours are often equal, and would queue for one counter */

INLINE unsigned bin_at(const uint8_t *low, const uint8_t *top, size_t at) {
    return low[at] | (top ? top[at] >> 7 << 8 : 0);
}

/* Flat stretches, which saturation makes common, are counted at once. */
INLINE void count_singly(const uint8_t *low, const uint8_t *top, size_t at, size_t end, uint32_t *totals) {
    const int bins = top ? MAX_BINS : 256, pitch = bins + 16;
    if (end - at >= 1024) {
        uint32_t counts[TALLIES * (MAX_BINS + 16)];
        memset(counts, 0, TALLIES * pitch * sizeof *counts);
        for (; at + 64 <= end; at += 64) {
            bytes differences = {0};
            for (int k = 0; k < 64; k += BYTE_LANES) {
                differences |= *(const bytes *)(low + at + k) ^ low[at];
                if (top) differences |= (*(const bytes *)(top + at + k) ^ top[at]) & 0x80;
            }
            if (!any_set((quads)differences)) {
                counts[at / 64 % TALLIES * pitch + bin_at(low, top, at)] += 64;
                continue;
            }
            uint16_t wide[64];
            for (int k = 0; top && k < 64; k++) wide[k] = bin_at(low, top, at + k);
            for (int k = 0; k < 64; k += TALLIES)
                for (int t = 0; t < TALLIES; t++) (counts + t * pitch)[top ? wide[k + t] : low[at + k + t]]++;
        }
        for (int t = 0; t < TALLIES; t++)
            for (int bin = 0; bin < bins; bin++) totals[bin] += counts[t * pitch + bin];
    }
    for (; at < end; at++) totals[bin_at(low, top, at)]++;
}

#if LANES == 16
/* With a vector population count it is quicker to slice each block of 512 pixels into one vector a
   bit, match each bin's bits by logic, and count the matches. */
enum { BLOCK = 8 * BYTE_LANES, MAX_BLOCKS = 32 };

/* In assembly, because the rest of the AVX-512 code must run on CPUs without this extension. */
static inline ints count_bits(quads a) {
    ints counts;
    __asm__("vpopcntd %1, %0" : "=v"(counts) : "v"(a));
    return counts;
}

/* Transposes the 8 x 8 bits at each byte position of eight vectors. */
INLINE void slice(const uint8_t *block, quads bits[8]) {
    for (int k = 0; k < 8; k++) bits[k] = ((const quads *)block)[k];
#pragma GCC unroll 3
    for (int step = 4; step; step /= 2) {
        const quads mask = (quads){0} + UINT64_MAX / ((1 << step) + 1);
#pragma GCC unroll 8
        for (int k = 0; k < 8; k++) {
            if (k & step) continue;
            const quads a = bits[k], b = bits[k + step];
            bits[k] = (a & mask) | (b << step & ~mask);
            bits[k + step] = (a >> step & mask) | (b & ~mask);
        }
    }
}

/* Lane k is the total of vector k. */
INLINE ints totals_of(ints sums[16]) {
#pragma GCC unroll 4
    for (int count = 8; count; count /= 2)
#pragma GCC unroll 8
        for (int k = 0; k < count; k++)
            sums[k] = ALTERNATE(sums[2 * k], sums[2 * k + 1], 0) + ALTERNATE(sums[2 * k], sums[2 * k + 1], 1);
    return sums[0];
}

/* Bins go in groups of 16 that share their high bits, and a group skips the blocks that lack it. */
INLINE void count_sliced(const uint8_t *low, const uint8_t *top, int blocks, uint32_t *totals) {
    quads bits[MAX_BLOCKS][9] __attribute__((aligned(64)));
    uint32_t occupied[MAX_BINS / 16] = {0};
    const int groups = (top ? MAX_BINS : 256) / 16;
    for (int block = 0; block < blocks; block++) {
        quads b[9], upper[8];
        slice(low + block * BLOCK, b);
        if (top) slice(top + block * BLOCK, upper);
        b[8] = top ? upper[7] : (quads){0};
        for (int k = 0; k < 9; k++) bits[block][k] = b[k];
#pragma GCC unroll 32
        for (int group = 0; group < groups; group++) {
            quads members = ~(quads){0};
            for (int k = 0; k < 5; k++) members &= b[4 + k] ^ ((uint64_t)(group >> k & 1) - 1);
            occupied[group] |= (uint32_t)any_set(members) << block;
        }
    }
    for (int group = 0; group < groups; group++) {
        if (!occupied[group]) continue;
        ints sums[16] = {0};
        for (uint32_t left = occupied[group]; left; left &= left - 1) {
            const quads *b = bits[__builtin_ctz(left)];
            quads members = ~(quads){0};
            for (int k = 0; k < 4 + !!top; k++) members &= b[4 + k] ^ ((uint64_t)(group >> k & 1) - 1);
            /* Counts of pixels that have at least these bits, which take less logic than exactly these. */
            quads having[16] = {members};
#pragma GCC unroll 16
            for (int bin = 0; bin < 16; bin++) {
                if (bin) having[bin] = having[bin & (bin - 1)] & b[__builtin_ctz(bin)];
                sums[bin] += count_bits(having[bin]);
            }
        }
#pragma GCC unroll 4
        for (int bit = 1; bit < 16; bit *= 2)
#pragma GCC unroll 16
            for (int bin = 0; bin < 16; bin++)
                if (!(bin & bit)) sums[bin] -= sums[bin | bit];
        *(ints *)(totals + 16 * group) += totals_of(sums);
    }
}
#endif

/* Fills 256 totals, or 512 if the highest bit of `top` is to be the ninth. */
INLINE void histogram(const uint8_t *low, const uint8_t *top, size_t size, uint32_t *totals) {
    memset(totals, 0, (top ? MAX_BINS : 256) * sizeof *totals);
    size_t at = 0;
#if LANES == 16
    while (size - at >= BLOCK && __builtin_cpu_supports("avx512vpopcntdq")) {
        const int blocks = MIN((size - at) / BLOCK, MAX_BLOCKS);
        count_sliced(low + at, top ? top + at : NULL, blocks, totals);
        at += blocks * BLOCK;
    }
#endif
    count_singly(low, top, at, size, totals);
}
