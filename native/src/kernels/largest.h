/* Finds the largest Haar coefficients without sorting them. */
#pragma once
#include "haar.h"

enum { FEW_UNDECIDED = 48 };

static size_t count_from(const spectrum *s, int key) {
    const int16_t bound = key - 1;
    size_t total = 0;
    for (size_t start = 0; start < s->words; start += 512) {
        shorts even = {0}, odd = {0};
        const shorts *keys = (const shorts *)(s->keys + 64 * start);
        for (size_t k = 0, end = MIN(512, s->words - start) * (64 / SHORT_LANES); k < end; k += 2) {
            even -= keys[k] > bound;
            odd -= keys[k + 1] > bound;
        }
        const shorts both = even + odd;
        uint16_t run = 0;
        for (int k = 0; k < SHORT_LANES; k++) run += both[k];
        total += run;
    }
    return total;
}

/* The least of the `wanted` largest magnitudes, which lie in low..high - 1. */
static uint32_t cut_off(const uint32_t *magnitudes, size_t count, size_t wanted, uint32_t low, uint32_t high) {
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
    for (int middle = key_of(1); from_low - from_high > FEW_UNDECIDED && high - low > 1; middle = (low + high) / 2) {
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
    if (!vacancies) return chosen;
    const uint32_t least = low ? cut_off(magnitudes, undecided, vacancies, low << 16, high << 16) : 0;
    size_t ties = vacancies;
    for (size_t k = 0; k < undecided; k++) ties -= magnitudes[k] > least;
    for (size_t k = 0; k < undecided; k++) {
        const bool tie = (magnitudes[k] == least) & (ties > 0);
        ties -= tie;
        chosen[places[k] / 64] |= (uint64_t)(tie | (magnitudes[k] > least)) << places[k] % 64;
    }
    return chosen;
}
