/* Planes of 16-bit numbers, and the exact sums that the texture measure takes over them. */
#pragma once
#include "pixels.h"

enum { SHEET_LIMIT = 1023, GUARD_ROWS = 10 };

/* `at` has GUARD_ROWS of zeros on either side, so that it can be read shifted. */
typedef struct {
    int16_t *at;
    int pitch, rows;
} sheet;

/* Hands out sheets from one block. */
typedef struct { int16_t *unused; } sheet_stock;

static inline size_t sheet_length(sheet s) { return (size_t)s.pitch * s.rows; }
static inline size_t guard_length(int pitch) { return ROUND_UP((size_t)GUARD_ROWS * pitch, 32) + 64; }
static inline size_t sheet_room(int pitch, int rows) {
    return ROUND_UP((size_t)pitch * rows, 32) + 2 * guard_length(pitch);
}

static inline sheet new_sheet(sheet_stock *stock, int pitch, int rows) {
    const size_t guard = guard_length(pitch);
    const sheet s = {stock->unused + guard, pitch, rows};
    memset(stock->unused, 0, guard * sizeof *s.at);
    memset(s.at + sheet_length(s), 0, (guard + ROUND_UP(sheet_length(s), 32) - sheet_length(s)) * sizeof *s.at);
    stock->unused += sheet_room(pitch, rows);
    return s;
}

#define AT(pointer) (*(shorts *)(pointer))
#define EACH_VECTOR(k, s) for (size_t k = 0, end_ = sheet_length(s); k < end_; k += SHORT_LANES)

#ifdef __x86_64__
INLINE shorts larger(shorts a, shorts b) { return (shorts)X86(max_epi16)((x86_vector)a, (x86_vector)b); }
INLINE shorts smaller(shorts a, shorts b) { return (shorts)X86(min_epi16)((x86_vector)a, (x86_vector)b); }
#else
INLINE shorts larger(shorts a, shorts b) { return (shorts)vmaxq_s16((int16x8_t)a, (int16x8_t)b); }
INLINE shorts smaller(shorts a, shorts b) { return (shorts)vminq_s16((int16x8_t)a, (int16x8_t)b); }
#endif
INLINE shorts all_of(int16_t a) { return (shorts){0} + a; }
INLINE shorts within(shorts a, shorts bound) { return larger(smaller(a, bound), -bound); }
INLINE shorts magnitude(shorts a) { return larger(a, -a); }

INLINE int64_t signed_total(ints a) {
    int64_t total = 0;
    for (int k = 0; k < LANES; k++) total += a[k];
    return total;
}

/* The sum of products of a with b, shifted. Both are within SHEET_LIMIT. */
static double sheet_dot(sheet a, sheet b, int right, int down) {
    const int16_t *other = b.at + down * b.pitch + right;
    const size_t length = sheet_length(a), run = 1024 * SHORT_LANES;
    int64_t total = 0;
    for (size_t start = 0; start < length; start += run) {
        ints sums = {0};
#pragma GCC unroll 4
        for (size_t k = start; k < MIN(start + run, length); k += SHORT_LANES)
            sums += dot_pairs(AT(a.at + k), AT(other + k));
        total += signed_total(sums);
    }
    return total;
}

/* For each of four thresholds, the sum of what lies above it and of what lies below its negative. */
static void sheet_tails(sheet s, const int16_t thresholds[4], double tails[8]) {
    int64_t totals[8] = {0};
    const size_t length = sheet_length(s), run = 32 * SHORT_LANES;
    for (size_t block = 0; block < length; block += 1024 * run) {
        ints wide[8] = {0};
        for (size_t start = block; start < MIN(block + 1024 * run, length); start += run) {
            words sums[8] = {0};
            size_t count = 0;
            for (size_t k = start; k < MIN(start + run, length); k += SHORT_LANES, count++)
#pragma GCC unroll 4
                for (int t = 0; t < 4; t++) {
                    sums[t] += (words)larger(AT(s.at + k), all_of(thresholds[t]));
                    sums[4 + t] -= (words)smaller(AT(s.at + k), all_of(-thresholds[t]));
                }
#pragma GCC unroll 8
            for (int t = 0; t < 8; t++) wide[t] += add_pairs((shorts)sums[t] - (int16_t)(count * thresholds[t % 4]));
        }
        for (int t = 0; t < 8; t++) totals[t] += signed_total(wide[t]);
    }
    for (int t = 0; t < 8; t++) tails[t] = totals[t];
}

/* The means of 2 x 2 blocks, or of their magnitudes. The pitch and the rows are even. */
INLINE sheet halved(sheet s, bool magnitudes, sheet_stock *stock) {
    const sheet half = new_sheet(stock, s.pitch / 2, s.rows / 2);
    for (int row = 0; row < half.rows; row++)
        for (int k = 0; k < half.pitch; k += SHORT_LANES) {
            ints sums[2];
            for (int side = 0; side < 2; side++) {
                const int16_t *from = s.at + 2 * ((size_t)row * s.pitch + k) + side * SHORT_LANES;
                const shorts a = AT(from), b = AT(from + s.pitch);
                sums[side] = (add_pairs(magnitudes ? magnitude(a) + magnitude(b) : a + b) + 2) << 14;
            }
            AT(half.at + (size_t)row * half.pitch + k) = upper_halves(sums[0], sums[1]);
        }
    AT(half.at + sheet_length(half)) = all_of(0);
    return half;
}
