/* Finds the largest Haar coefficients without sorting them. */
#pragma once
#include "haar.h"

enum { FEW_UNDECIDED = 96 };

static size_t count_from(const spectrum *s, int key) {
    const shorts *keys = (const shorts *)s->keys;
    const size_t vectors = s->words * (64 / SHORT_LANES), run = INT16_MAX / 8 * 8;
    size_t total = 0;
    for (size_t at = 0; at < vectors;) {
        const size_t end = MIN(at + run, vectors);
        shorts counts[8] = {0};
        for (; at + 8 <= end; at += 8)
            for (int k = 0; k < 8; k++) counts[k] = count_above(counts[k], keys[at + k], key - 1);
        for (int k = 1; k < 8; k++) counts[0] += counts[k];
        for (; at < end; at++) counts[0] = count_above(counts[0], keys[at], key - 1);
        total += total_of_ints(add_pairs(counts[0]));
    }
    return total;
}

/* A bound that the `wanted` largest magnitudes reach, and that no others exceed. */
static uint32_t cut_off(const uint32_t *magnitudes, size_t count, size_t wanted) {
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t k = 0; k < count; k++) low = MIN(low, magnitudes[k]), high = MAX(high, magnitudes[k] + 1);
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        uint32_t reaching = 0;
        for (size_t k = 0; k < count; k++) reaching += magnitudes[k] >= middle;
        if (reaching == wanted) return middle;
        if (reaching > wanted) low = middle;
        else high = middle;
    }
    return low;
}

/* Keys from `high` are surely among the wanted, and those from `low` may be. */
typedef struct {
    int low, high;
    size_t from_low, from_high;
} bracket;

/* Each count is a pass over the spectrum, so guesses are interpolated. They start near the level
   of rounding noise, and lengthen their stride if the answer is far from there. */
static bracket narrowed(const spectrum *s, size_t wanted, int floor) {
    bracket b = {MAX(floor, 1), s->top_key + 1, count_from(s, MAX(floor, 1)), 0};
    if (b.from_low <= wanted) return (bracket){floor, b.low, b.from_low, b.from_low};
    if (!wanted) return (bracket){b.high, b.high, 0, 0};
    int stride = key_of(3) - key_of(1), guess = MAX(key_of(0.5f), b.low + stride / 2);
    for (; b.from_low - b.from_high > FEW_UNDECIDED && b.high - b.low > 1; stride = MIN(stride * 3 / 2, INT16_MAX)) {
        const size_t reaching = count_from(s, guess);
        if (reaching > wanted) b.low = guess, b.from_low = reaching;
        else b.high = guess, b.from_high = reaching;
        const int width = b.high - b.low, margin = 1 + width / 8;
        const int along = width * (b.from_low - wanted) / (b.from_low - b.from_high);
        const int likely = b.low + MIN(MAX(along, margin), width - margin);
        guess = MIN(MAX(likely, guess - stride), guess + stride);
    }
    return b;
}

/* A bit for each of the `wanted` largest coefficients whose keys reach `floor`; fewer if there are
   not so many. Ties go in row-major order. */
static uint64_t *largest(const spectrum *s, size_t wanted, int floor, tg_arena *arena) {
    const bracket b = narrowed(s, wanted, floor);
    /* Only zeros have key 0. They all tie, so the first will do. */
    const size_t vacancies = wanted - b.from_high, most = b.low ? b.from_low - b.from_high : vacancies;
    const size_t words = s->words;
    const int16_t *keys = s->keys;
    uint64_t *chosen = TAKE(arena, uint64_t, 2 * words), *open = chosen + words;
    uint32_t *magnitudes = TAKE(arena, uint32_t, 2 * most + words), *places = magnitudes + most;
    uint32_t *const open_words = places + most;
    size_t open_count = 0, undecided = 0;
    for (size_t word = 0; word < words; word++) {
        const uint64_t sure = bits_above(keys + 64 * word, b.high - 1);
        const uint64_t unsure = bits_above(keys + 64 * word, b.low - 1) & ~sure;
        chosen[word] = sure, open[open_count] = unsure, open_words[open_count] = word;
        open_count += unsure != 0;
    }
    for (size_t k = 0; k < open_count; k++)
        for (uint64_t bits = open[k]; bits && undecided < most; bits &= bits - 1, undecided++) {
            places[undecided] = 64 * open_words[k] + __builtin_ctzll(bits);
            magnitudes[undecided] = float_bits(fabsf(s->coefficients[places[undecided]]));
        }
    if (!vacancies || !undecided) return chosen;
    const uint32_t least = cut_off(magnitudes, undecided, vacancies);
    uint32_t ties = vacancies, winners = 0;
    for (size_t k = 0; k < undecided; k++) ties -= magnitudes[k] > least;
    for (size_t k = 0, tied = 0; k < undecided && winners < vacancies; k++) {
        tied += magnitudes[k] == least;
        places[winners] = places[k];
        winners += magnitudes[k] >= least + (tied > ties);
    }
    for (size_t k = 0; k < winners; k++) chosen[places[k] / 64] |= (uint64_t)1 << places[k] % 64;
    return chosen;
}
