/* Vector types of LANES floats' width, and the few operations that C cannot spell portably. */
#pragma once
#include <math.h>
#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#include "internal.h"

#define INLINE static inline __attribute__((always_inline))
#define VECTOR __attribute__((vector_size(4 * LANES), aligned(1), may_alias))
typedef float floats VECTOR;
typedef int32_t ints VECTOR;
typedef int16_t shorts VECTOR;
typedef uint16_t words VECTOR;
typedef uint64_t quads VECTOR;
typedef uint8_t bytes VECTOR;
typedef long long x86_vector VECTOR;

enum { BYTE_LANES = 4 * LANES, SHORT_LANES = 2 * LANES, QUAD_LANES = LANES / 2 };

/* Sums over at most this many pixels fit 32 bits, even sums of squares. */
enum { SUM_RUN = 1 << 15 };

#if LANES == 16
#define X86(name) _mm512_##name
#define EVERY_OTHER(k) k, k + 2, k + 4, k + 6, k + 8, k + 10, k + 12, k + 14, \
                       k + 16, k + 18, k + 20, k + 22, k + 24, k + 26, k + 28, k + 30
#elif LANES == 8
#define X86(name) _mm256_##name
#define EVERY_OTHER(k) k, k + 2, k + 4, k + 6, k + 8, k + 10, k + 12, k + 14
#else
#define X86(name) _mm_##name
#define EVERY_OTHER(k) k, k + 2, k + 4, k + 6
#endif

/* Every other lane of a and then of b, from lane k. */
#ifdef __clang__
#define ALTERNATE(a, b, k) __builtin_shufflevector(a, b, EVERY_OTHER(k))
#else
#define ALTERNATE(a, b, k) __builtin_shuffle(a, b, (ints){EVERY_OTHER(k)})
#endif

INLINE void transpose(floats rows[LANES]) {
#pragma GCC unroll 4
    for (int round = 1; round < LANES; round *= 2) {
        floats next[LANES];
#pragma GCC unroll 16
        for (int k = 0; k < LANES / 2; k++) {
            next[k] = ALTERNATE(rows[2 * k], rows[2 * k + 1], 0);
            next[k + LANES / 2] = ALTERNATE(rows[2 * k], rows[2 * k + 1], 1);
        }
#pragma GCC unroll 16
        for (int k = 0; k < LANES; k++) rows[k] = next[k];
    }
}

/* Stores at most `count` lanes. */
static inline void store_first(float *out, floats value, int count) {
    if (count >= LANES) {
        *(floats *)out = value;
        return;
    }
#if LANES == 16
    _mm512_mask_storeu_ps(out, (1u << count) - 1, value);
#elif LANES == 8
    _mm256_maskstore_ps(out, (__m256i)((ints){0, 1, 2, 3, 4, 5, 6, 7} < count), value);
#else
    for (int k = 0; k < count; k++) out[k] = value[k];
#endif
}

static inline shorts widened(const uint8_t *from) {
#if LANES == 16
    return (shorts)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)from));
#elif LANES == 8
    return (shorts)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)from));
#elif defined(__x86_64__)
    return (shorts)_mm_unpacklo_epi8(_mm_loadu_si64(from), _mm_setzero_si128());
#else
    return (shorts)vmovl_u8(vld1_u8(from));
#endif
}

/* The top 16 bits of each lane of a and then of b. */
static inline shorts upper_halves(ints a, ints b) {
#ifdef __clang__
    return __builtin_shufflevector((shorts)a, (shorts)b, EVERY_OTHER(1), EVERY_OTHER(1 + SHORT_LANES));
#else
    return __builtin_shuffle((shorts)a, (shorts)b, (shorts){EVERY_OTHER(1), EVERY_OTHER(1 + SHORT_LANES)});
#endif
}

/* Lists the places of a bitmap's set bits. It may write up to 16 more entries, to save branches. */
static inline size_t list_bits(const uint64_t *bitmap, size_t words, uint32_t *places) {
    size_t count = 0;
    for (size_t word = 0; word < words; word++) {
        uint64_t bits = bitmap[word];
#if LANES == 16
        const ints lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        for (int k = 0; k < 64; k += 16, bits >>= 16) {
            const __m512i here = (__m512i)(lanes + (int32_t)(64 * word + k));
            _mm512_storeu_si512(places + count, _mm512_mask_compress_epi32(here, (uint16_t)bits, here));
            count += __builtin_popcount((uint16_t)bits);
        }
#else
        for (; bits; bits &= bits - 1) places[count++] = 64 * word + __builtin_ctzll(bits);
#endif
    }
    return count;
}

/* Adds 1 in the lanes where the key is above the bound. */
static inline shorts count_above(shorts counts, shorts keys, int16_t bound) {
#if LANES == 16
    const __mmask32 above = _mm512_cmpgt_epi16_mask((__m512i)keys, _mm512_set1_epi16(bound));
    return (shorts)_mm512_mask_add_epi16((__m512i)counts, above, (__m512i)counts, _mm512_set1_epi16(1));
#else
    return counts - (keys > bound);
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
        const shorts above = *(const shorts *)(keys + k) > bound;
        const quads set = (quads)(above & (shorts){1, 2, 4, 8, 16, 32, 64, 128});
        bits |= ((set[0] | set[1]) * 0x0001000100010001u >> 48) << k;
    }
#endif
    return bits;
}

/* The product of each lane's two halves. */
static inline quads multiply_halves(quads a) {
#ifdef __x86_64__
    return (quads)X86(mul_epu32)((x86_vector)a, (x86_vector)(a >> 32));
#else
    return (a & 0xffffffffu) * (a >> 32);
#endif
}

/* The products of neighbouring lanes, added in pairs. */
static inline ints dot_pairs(shorts a, shorts b) {
#ifdef __x86_64__
    return (ints)X86(madd_epi16)((x86_vector)a, (x86_vector)b);
#else
    const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (ints)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#endif
}

/* The upper 16 bits of each product. */
static inline shorts multiply_high(shorts a, int16_t factor) {
#ifdef __x86_64__
    return (shorts)X86(mulhi_epi16)((x86_vector)a, X86(set1_epi16)(factor));
#else
    return (shorts)vqdmulhq_n_s16((int16x8_t)a, factor) >> 1;
#endif
}

static inline ints add_pairs(shorts a) { return dot_pairs(a, (shorts){0} + 1); }

/* The even or the odd bytes, widened. */
static inline shorts half_of(words pairs, int odd) { return (shorts)(pairs >> 8 * odd & 0xff); }

static inline bytes byte_gaps(bytes a, bytes b) {
#ifdef __x86_64__
    return (bytes)(X86(subs_epu8)((x86_vector)a, (x86_vector)b) | X86(subs_epu8)((x86_vector)b, (x86_vector)a));
#else
    return (bytes)vabdq_u8((uint8x16_t)a, (uint8x16_t)b);
#endif
}

/* The sum of each lane's eight bytes. */
static inline quads add_bytes(bytes a) {
#ifdef __x86_64__
    return (quads)X86(sad_epu8)((x86_vector)a, (x86_vector){0});
#else
    return (quads)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)a)));
#endif
}

static inline uint64_t total_of(quads a) {
    uint64_t total = 0;
    for (int k = 0; k < QUAD_LANES; k++) total += a[k];
    return total;
}

/* No lane may be negative, and the total must fit 32 bits. */
static inline uint32_t total_of_ints(ints a) {
    const uint64_t halves = total_of((quads)a);
    return halves + (halves >> 32);
}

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
