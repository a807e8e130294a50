/* The statistics of one level that the texture measure compares, each with its weight. */
#pragma once
#include "bands.h"

enum { MAX_STATISTICS = 2560 };

typedef struct {
    float *values, *weights;
    int count;
    double weight; /* of the colour and level in hand */
} ledger;

INLINE void put(ledger *l, double weight, double value) {
    l->values[l->count] = value;
    l->weights[l->count++] = weight * l->weight;
}

static double correlation(sheet a, sheet b, double floor) {
    return sheet_dot(a, b, 0, 0) / sqrt((sheet_dot(a, a, 0, 0) + floor) * (sheet_dot(b, b, 0, 0) + floor));
}

/* The mean excess over each threshold, upward and downward, which is a smoothed histogram. Returns
   the sum of magnitudes. */
static double put_tails(ledger *l, double weight, sheet s, double unit, double count) {
    double tails[8];
    sheet_tails(s, (int16_t[]){0, 0.4 * unit, 1.2 * unit, 2.5 * unit}, tails);
    for (int t = 0; t < 8; t++) put(l, weight, sqrtf(tails[t] * (1 / (unit * count)) + 0.004));
    return tails[0] + tails[4];
}

/* How strong each band is, how sparse, and whether its peaks are light or dark. */
static void put_strengths(ledger *l, const level *v) {
    for (int b = 0; b <= BANDS; b++) {
        const double magnitudes = put_tails(l, 0.06, v->bands[b], v->unit, v->count);
        put(l, 0.15, sqrt(sqrt(v->energy[b] / v->count) / v->unit));
        put(l, 0.375, magnitudes / sqrt(v->energy[b] * v->count));
    }
}

/* The fine shape of the spectrum, and how far edges and lines run on. */
static void put_runs(ledger *l, const level *v) {
    static const int lags[][2] = {{1, 0}, {0, 1},  {1, 1}, {-1, 1}, {2, 0}, {0, 2},
                                  {2, 1}, {-2, 1}, {1, 2}, {-1, 2}, {3, 0}, {0, 3}};
    for (size_t k = 0; k < sizeof lags / sizeof *lags; k++)
        put(l, 0.1, sheet_dot(v->bands[BANDS], v->bands[BANDS], lags[k][0], lags[k][1]) / v->energy[BANDS]);
    for (int b = 0; b < BANDS; b++)
        for (int reach = 2; reach <= 5; reach += 3) {
            const int *way = along[b / 2];
            put(l, 0.12, sheet_dot(v->bands[b], v->bands[b], reach * way[0], reach * way[1]) / v->energy[b]);
        }
}

/* Which bands come together, at which brightness, and how far their energy runs on. Fills `total`,
   of half the size, with the energy of all bands less its mean. */
static void put_energies(ledger *l, const level *v, sheet total, sheet_stock *stock) {
    sheet pooled[BANDS];
    double sums[BANDS], spreads[BANDS], mean = 0;
    const sheet inside = halved(v->inside, true, stock), shade = halved(v->shade, false, stock);
    const double count = v->count / 4, shade_sum = sheet_dot(shade, inside, 0, 0);
    const double shade_spread = sqrt(fmax(sheet_dot(shade, shade, 0, 0) - shade_sum * shade_sum / count, 0) + count);
    for (int b = 0; b < BANDS; b++) {
        const sheet own = pooled[b] = halved(v->bands[b], true, stock);
        sums[b] = sheet_dot(own, inside, 0, 0);
        const double average = sums[b] / count, chance = sums[b] * average;
        const double variance = fmax(sheet_dot(own, own, 0, 0) - chance, 0) + 0.01 * v->unit * v->unit * count;
        spreads[b] = sqrt(variance), mean += average / BANDS;
        put(l, 0.04, (sheet_dot(own, shade, 0, 0) - average * shade_sum) / (spreads[b] * shade_spread));
        for (int a = 0; a < b; a++)
            put(l, 0.018, (sheet_dot(pooled[a], own, 0, 0) - sums[a] * average) / (spreads[a] * spreads[b]));
        for (int reach = 1; reach <= 3; reach += 2) {
            const int *way = along[b / 2];
            put(l, 0.048, (sheet_dot(own, own, reach * way[0], reach * way[1]) - chance) / variance);
        }
    }
    EACH_VECTOR(k, total) {
        shorts sum = {0};
        for (int b = 0; b < BANDS; b++) sum += AT(pooled[b].at + k);
        AT(total.at + k) = ((sum >> 3) - all_of(MIN(mean, SHEET_LIMIT))) & -AT(inside.at + k);
    }
}

/* How large the clumps of energy are, and whether the finer level's lie in the same places. */
static void put_clumps(ledger *l, const level *v, sheet total, sheet finer, sheet_stock *stock) {
    const double floor = 0.0025 * v->unit * v->unit * v->count, norm = sheet_dot(total, total, 0, 0) + floor;
    for (int reach = 1; reach <= 8; reach *= 2) {
        put(l, 0.08, sheet_dot(total, total, reach, 0) / norm);
        put(l, 0.08, sheet_dot(total, total, 0, reach) / norm);
    }
    if (!finer.at) return;
    put(l, 0.9, correlation(halved(finer, false, stock), total, floor));
    put(l, 0.9, correlation(finer, v->bands[BANDS], 4 * floor));
}

/* Upright and level edges and lines that cross the whole picture. */
static void put_straightness(ledger *l, const level *v, int32_t *profile) {
    const int pitch = v->picture.pitch, rows = v->picture.rows;
    for (int b = 0; b < 4; b++) {
        const bool upright = b < 2;
        const int length = upright ? v->width : v->height;
        memset(profile, 0, MAX(pitch, rows) * sizeof *profile);
        for (int row = 0; row < rows; row++) {
            const int16_t *restrict values = v->bands[b].at + (size_t)row * pitch;
            int32_t sum = 0;
            if (upright) for (int k = 0; k < pitch; k++) profile[k] += values[k];
            else for (int k = 0; k < pitch; k++) sum += values[k];
            profile[row] += sum;
        }
        int64_t squares = 0, sizes = 0;
        for (int k = 0; k < length; k++) squares += (int64_t)profile[k] * profile[k], sizes += abs(profile[k]);
        put(l, 0.75, sqrt(squares * (length / v->count) / v->energy[b] + 0.05));
        put(l, 0.5, sizes / sqrt(v->count * v->energy[b]));
    }
}
