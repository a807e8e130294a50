/* Vector types of LANES floats' width, and the few operations that C cannot spell portably. */
#pragma once
#include <math.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "internal.h"

#define VECTOR __attribute__((vector_size(4 * LANES), aligned(1), may_alias))
typedef float floats VECTOR;
typedef int32_t ints VECTOR;
typedef int16_t shorts VECTOR;
typedef uint16_t words VECTOR;
typedef uint64_t quads VECTOR;
typedef uint8_t bytes VECTOR;

enum { BYTE_LANES = 4 * LANES, SHORT_LANES = 2 * LANES, QUAD_LANES = LANES / 2 };

/* Sums over at most this many pixels fit 32 bits, even sums of squares. */
enum { SUM_RUN = 1 << 15 };

#if LANES == 16
#define EVERY_OTHER(k) k, k + 2, k + 4, k + 6, k + 8, k + 10, k + 12, k + 14, \
                       k + 16, k + 18, k + 20, k + 22, k + 24, k + 26, k + 28, k + 30
#elif LANES == 8
#define EVERY_OTHER(k) k, k + 2, k + 4, k + 6, k + 8, k + 10, k + 12, k + 14
#else
#define EVERY_OTHER(k) k, k + 2, k + 4, k + 6
#endif

/* Every other lane of a and then of b, from lane k. */
#ifdef __clang__
#define ALTERNATE(a, b, k) __builtin_shufflevector(a, b, EVERY_OTHER(k))
#else
#define ALTERNATE(a, b, k) __builtin_shuffle(a, b, (ints){EVERY_OTHER(k)})
#endif

static inline void store_first(float *out, floats value, int count) {
#if LANES == 16
    _mm512_mask_storeu_ps(out, (1u << count) - 1, value);
#elif LANES == 8
    _mm256_maskstore_ps(out, (__m256i)((ints){0, 1, 2, 3, 4, 5, 6, 7} < count), value);
#else
    for (int k = 0; k < count; k++) out[k] = value[k];
#endif
}

/* A bit for each of 64 keys that is above the bound. */
static inline uint64_t bits_above(const int16_t *keys, int16_t bound) {
    uint64_t bits = 0;
#if LANES == 16
    for (int k = 0; k < 64; k += 32)
        bits |= (uint64_t)_mm512_cmpgt_epi16_mask(_mm512_loadu_si512(keys + k), _mm512_set1_epi16(bound)) << k;
#elif LANES == 8
    for (int k = 0; k < 64; k += 32) {
        const shorts low = *(const shorts *)(keys + k) > bound, high = *(const shorts *)(keys + k + 16) > bound;
        const __m256i packed = _mm256_packs_epi16((__m256i)low, (__m256i)high);
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(packed, 0xd8)) << k;
    }
#else
    for (int k = 0; k < 64; k += 8) {
        const quads set = (quads)((*(const shorts *)(keys + k) > bound) & (shorts){1, 2, 4, 8, 16, 32, 64, 128});
        bits |= ((set[0] | set[1]) * 0x0001000100010001u >> 48) << k;
    }
#endif
    return bits;
}

/* The product of each lane's two halves. */
static inline quads multiply_halves(quads a) {
#if LANES == 16
    return (quads)_mm512_mul_epu32((__m512i)a, (__m512i)(a >> 32));
#elif LANES == 8
    return (quads)_mm256_mul_epu32((__m256i)a, (__m256i)(a >> 32));
#else
    return (a & 0xffffffffu) * (a >> 32);
#endif
}

/* The products of neighbouring lanes, added in pairs. */
static inline ints dot_pairs(shorts a, shorts b) {
#if LANES == 16
    return (ints)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif LANES == 8
    return (ints)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__x86_64__)
    return (ints)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
    ints sums;
    for (int k = 0; k < LANES; k++) sums[k] = a[2 * k] * b[2 * k] + a[2 * k + 1] * b[2 * k + 1];
    return sums;
#endif
}

static inline ints add_pairs(shorts a) { return dot_pairs(a, (shorts){0} + 1); }

/* A mask of the first `count` bytes. */
static inline bytes first_bytes(size_t count) {
    static const uint64_t edge[16] = {~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull};
    return *(const bytes *)((const uint8_t *)edge + 64 - MIN(count, 64));
}

/* A sum whose order is the same at every vector width. */
static inline double ordered_sum(const double *terms, size_t count) {
    double sums[16] = {0};
    const size_t whole = count - count % 16;
    for (size_t at = 0; at < whole; at += 16)
        for (int k = 0; k < 16; k++) sums[k] += terms[at + k];
    double total = 0;
    for (int k = 0; k < 16; k++) total += sums[k];
    for (size_t k = 0; k < count % 16; k++) total += terms[whole + k];
    return total;
}

static inline bool any_set(quads a) {
#if LANES == 16
    return _mm512_test_epi64_mask((__m512i)a, (__m512i)a);
#elif LANES == 8
    return !_mm256_testz_si256((__m256i)a, (__m256i)a);
#else
    return a[0] | a[1];
#endif
}

static inline uint32_t float_bits(float a) {
    uint32_t bits;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}
