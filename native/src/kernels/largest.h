/* Finds the largest Haar coefficients without sorting them. */
#pragma once
#include "haar.h"

enum { FEW_UNDECIDED = 48 };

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

/* A bit for each of the `wanted` largest coefficients whose keys reach `floor`; fewer if there are
   not so many. Ties go in row-major order. */
static uint64_t *largest(const spectrum *s, size_t wanted, int floor, tg_arena *arena) {
    /* Narrow down to keys that are surely in (from `high`) and undecided (from `low`). */
    int low = MAX(floor, 1), high = s->top_key + 1;
    size_t from_low = count_from(s, low), from_high = 0;
    if (from_low <= wanted) high = low, from_high = from_low, low = floor;
    else if (!wanted) low = high, from_low = 0;
    for (int middle = key_of(1); from_low - from_high > FEW_UNDECIDED && high - low > 1;
         middle = (low + high) / 2) {
        if (middle <= low || middle >= high) continue;
        const size_t reaching = count_from(s, middle);
        if (reaching > wanted) low = middle, from_low = reaching;
        else high = middle, from_high = reaching;
    }

    /* Only zeros have key 0. They all tie, so the first will do. */
    const size_t vacancies = wanted - from_high, most = low ? from_low - from_high : vacancies;
    uint64_t *chosen = TAKE(arena, uint64_t, s->words);
    uint32_t *magnitudes = TAKE(arena, uint32_t, most), *places = TAKE(arena, uint32_t, most);
    size_t undecided = 0;
    for (size_t word = 0; word < s->words; word++) {
        chosen[word] = bits_above(s->keys + 64 * word, high - 1);
        uint64_t open = bits_above(s->keys + 64 * word, low - 1) & ~chosen[word];
        for (; open && undecided < most; open &= open - 1, undecided++) {
            places[undecided] = 64 * word + __builtin_ctzll(open);
            magnitudes[undecided] = float_bits(fabsf(s->coefficients[places[undecided]]));
        }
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
