/* Shannon entropy, in bits, of (R + G + B) / 3 rounded down. */
#pragma once
#include "histogram.h"

/* log2 from the series of atanh, to 1e-11: libm's last bit differs between systems. */
static inline double log2_of_count(double count) {
    uint64_t bits;
    memcpy(&bits, &count, sizeof bits);
    const int32_t exponent = (int32_t)((bits - 0x3fe6a09e667f3bcdu) >> 32) >> 20;
    bits -= (uint64_t)exponent << 52;
    memcpy(&count, &bits, sizeof bits);
    const double z = (count - 1) / (count + 1), s = z * z;
    const double series =
        1 + s * (1. / 3 + s * (1. / 5 + s * (1. / 7 + s * (1. / 9 + s * (1. / 11 + s * (1. / 13))))));
    return exponent + 2.8853900817779268 * z * series;
}

static double entropy(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared;
    const uint8_t *levels = p->red;
    if (!is_grey(p)) {
        const size_t padded = ROUND_UP(p->size, 64);
        const uint8_t *restrict r = p->red, *restrict g = p->green, *restrict b = p->blue;
        uint8_t *restrict mean = tg_take(arena, padded);
        for (size_t k = 0; k < padded; k++) mean[k] = (uint16_t)(r[k] + g[k] + b[k]) / (uint16_t)3;
        levels = mean;
    }
    uint32_t counts[256];
    histogram(levels, NULL, p->size, counts);
    const double log_size = log2_of_count(p->size);
    double terms[256];
    for (int k = 0; k < 256; k++) {
        const int32_t count = counts[k];
        terms[k] = count * (log_size - log2_of_count(count + !count));
    }
    for (int half = 128; half; half /= 2)
        for (int k = 0; k < half; k++) terms[k] += terms[k + half];
    return fmin(terms[0] / p->size, 8);
}
