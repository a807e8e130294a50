/* The texture measure: statistics that need no alignment. docs/measures.md defines them. */
#pragma once
#include <stdio.h>

#include "sheets.h"

enum { LEVELS = 5, BANDS = 8, COLOURS = 3, MAX_STATISTICS = 4096, PERIODS = 16 };
enum { G_TAILS, G_FINE, G_ALONG, G_GRAM, G_BRIGHT, G_CLUMP, G_STRAIGHT, G_PERIOD, G_CROSS, G_HISTOGRAM, G_PARENT, G_KURT, GROUPS };
static double group_weights[GROUPS] = {1, 1, 1.2, .6, .5, 1, 2.5, .5, .7, .5, 3, 1.5};
static double level_weights[LEVELS] = {1.2, 1, .55, .2, .06};

typedef struct {
    double spread[COLOURS][LEVELS]; /* the target's typical response, in eighths of a grey level */
    double mean[COLOURS], deviation[COLOURS], weight[COLOURS];
    float sines[4 * 1024];
    bool by_position;
    float statistics[MAX_STATISTICS];
    _Alignas(64) int16_t layout[]; /* some of its sheets, to compare in place */
} texture_target;

typedef struct {
    const texture_target *target;
    float *values, *weights;
    int count;
    int16_t *layout;
    bool records;
    double weight; /* of the colour and level in hand */
} ledger;

INLINE void put(ledger *l, int group, double weight, double value) {
    l->values[l->count] = value;
    l->weights[l->count++] = weight * l->weight * group_weights[group];
}

/* Correlates a sheet with the target's, pixel for pixel. The target's own comes to 1. */
static void put_layout(ledger *l, double weight, sheet s, double floor) {
    if (!l->target->by_position) return;
    const sheet wanted = {l->layout, s.pitch, s.rows};
    l->layout += ROUND_UP(sheet_length(s), 32);
    if (l->records) memcpy(wanted.at, s.at, sheet_length(s) * sizeof *s.at);
    const double norms = (sheet_dot(s, s, 0, 0) + floor) * (sheet_dot(wanted, wanted, 0, 0) + floor);
    const double correlation = fmax(sheet_dot(s, wanted, 0, 0) / sqrt(norms), 0);
    put(l, G_TAILS, weight, correlation * correlation); /* squared, since chance gives a little */
}

typedef struct {
    sheet picture, inside; /* `inside` is -1 where a 3 x 3 filter fits */
    int width, height;
    sheet bands[BANDS], blob, shade;
    double count, unit, energy[BANDS], blob_energy;
} level;

/* Bands are an edge and a line filter for each of four directions, which run along these. */
static const int along[4][2] = {{0, 1}, {1, 0}, {-1, 1}, {1, 1}};

static sheet inside_of(sheet shape, int width, int height, sheet_stock *stock) {
    const sheet mask = new_sheet(stock, shape.pitch, shape.rows);
    memset(mask.at, 0, sheet_length(mask) * sizeof *mask.at);
    for (int row = 1; row < height - 1 && width > 2; row++)
        memset(mask.at + (size_t)row * mask.pitch + 1, 0xff, (width - 2) * sizeof *mask.at);
    return mask;
}

/* Fills the bands, scaled so that the target's typical response is 64 to 128, and returns the
   picture blurred. */
static sheet filter(level *v, double spread, double mean, double deviation, sheet_stock *stock) {
    const int pitch = v->picture.pitch, rows = v->picture.rows;
    int down = 0, up = 0, shade_down = 0;
    for (; spread >= 128; spread /= 2) down++;
    for (; spread < 64 && up < 5; spread *= 2) up++;
    for (; deviation >= 256; deviation /= 2) shade_down++;
    v->unit = spread;
    for (int b = 0; b < BANDS; b++) v->bands[b] = new_sheet(stock, pitch, rows);
    v->blob = new_sheet(stock, pitch, rows), v->shade = new_sheet(stock, pitch, rows);
    const sheet blurred = new_sheet(stock, pitch, rows);
    const shorts bound = all_of(SHEET_LIMIT >> up);
    EACH_VECTOR(k, v->picture) {
        const int16_t *p = v->picture.at + k;
        const shorts nw = AT(p - pitch - 1), n = AT(p - pitch), ne = AT(p - pitch + 1), w = AT(p - 1), c = AT(p);
        const shorts e = AT(p + 1), sw = AT(p + pitch - 1), s = AT(p + pitch), se = AT(p + pitch + 1);
        const shorts inside = AT(v->inside.at + k), sides = n + s + e + w, corners = nw + ne + sw + se;
        const shorts others = sides + corners - c - c, rising = ne + sw, falling = nw + se;
        const shorts blur = ((sides + (corners >> 1) + c + c) + 4) >> 3;
        const shorts responses[] = {
            (e - w) * 2 + (ne - nw) + (se - sw), (n + s) * 3 - others,
            (s - n) * 2 + (sw - nw) + (se - ne), (e + w) * 3 - others,
            (se - nw) * 2 + (s - n) + (e - w), rising * 3 - others,
            (sw - ne) * 2 + (s - n) + (w - e), falling * 3 - others,
            (c - blur) * 8,
        };
#pragma GCC unroll 9
        for (int b = 0; b <= BANDS; b++) {
            const shorts scaled = (responses[b] + (int16_t)(2 << down)) >> (2 + down);
            AT((b < BANDS ? v->bands[b] : v->blob).at + k) = larger(smaller(scaled, bound), -bound) * (int16_t)(1 << up) & inside;
        }
        const shorts shade = (blur - (int16_t)mean) >> shade_down;
        AT(v->shade.at + k) = larger(smaller(shade, all_of(SHEET_LIMIT)), all_of(-SHEET_LIMIT)) & inside;
        AT(blurred.at + k) = (blur & inside) | (c & ~inside);
    }
    v->count = fmax((double)MAX(v->width - 2, 0) * MAX(v->height - 2, 0), 1);
    /* The floor keeps the correlations of an empty band near 0. */
    const double floor = 0.02 * v->unit * v->unit * v->count;
    for (int b = 0; b < BANDS; b++) v->energy[b] = sheet_dot(v->bands[b], v->bands[b], 0, 0) + floor;
    v->blob_energy = sheet_dot(v->blob, v->blob, 0, 0) + floor;
    return blurred;
}

/* How strong each band is, and how sparse, and whether its peaks are light or dark. */
static void put_tails(ledger *l, const level *v) {
    const int16_t thresholds[4] = {0, 0.4 * v->unit, 1.2 * v->unit, 2.5 * v->unit};
    for (int b = 0; b <= BANDS; b++) {
        double tails[8];
        sheet_tails(b < BANDS ? v->bands[b] : v->blob, thresholds, tails);
        const double energy = b < BANDS ? v->energy[b] : v->blob_energy, scale = v->unit * v->count;
        for (int t = 0; t < 8; t++) put(l, G_TAILS, 0.06, sqrt(tails[t] / scale + 0.004));
        put(l, G_TAILS, 0.15, sqrt(sqrt(energy / (scale * v->unit))));
        put(l, G_KURT, 0.25, (tails[0] + tails[4]) / sqrt(energy * v->count));
    }
}

/* The fine shape of the spectrum, and how far edges and lines run on. */
static void put_correlations(ledger *l, const level *v) {
    static const int lags[][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {2, 0}, {0, 2}, {2, 1}, {-2, 1}, {1, 2}, {-1, 2}, {3, 0}, {0, 3}};
    for (size_t k = 0; k < sizeof lags / sizeof *lags; k++)
        put(l, G_FINE, 0.1, sheet_dot(v->blob, v->blob, lags[k][0], lags[k][1]) / v->blob_energy);
    for (int b = 0; b < BANDS; b++) {
        const int *way = along[b / 2];
        for (int reach = 2; reach <= 5; reach += 3)
            put(l, G_ALONG, 0.1, sheet_dot(v->bands[b], v->bands[b], reach * way[0], reach * way[1]) / v->energy[b]);
    }
}

/* Where the energy is: with which other bands, at which brightness, and in how large clumps. */
static sheet put_energies(ledger *l, const level *v, sheet finer, sheet_stock *stock) {
    sheet pooled[BANDS];
    double sums[BANDS], norms[BANDS];
    const sheet inside = halved(v->inside, true, stock), shade = halved(v->shade, false, stock);
    const sheet total = new_sheet(stock, inside.pitch, inside.rows);
    const double count = v->count / 4, floor = 0.01 * v->unit * v->unit * count;
    const double shade_sum = sheet_dot(shade, inside, 0, 0), shade_norm = sheet_dot(shade, shade, 0, 0) - shade_sum * shade_sum / count + count;
    for (int b = 0; b < BANDS; b++) {
        pooled[b] = halved(v->bands[b], true, stock);
        sums[b] = sheet_dot(pooled[b], inside, 0, 0);
        norms[b] = fmax(sheet_dot(pooled[b], pooled[b], 0, 0) - sums[b] * sums[b] / count, 0) + floor;
        put(l, G_BRIGHT, 0.08, (sheet_dot(pooled[b], shade, 0, 0) - sums[b] * shade_sum / count) / sqrt(norms[b] * shade_norm));
        for (int a = 0; a < b; a++)
            put(l, G_GRAM, 0.03, (sheet_dot(pooled[a], pooled[b], 0, 0) - sums[a] * sums[b] / count) / sqrt(norms[a] * norms[b]));
        for (int reach = 1; reach <= 3; reach += 2)
            put(l, G_ALONG, 0.04, (sheet_dot(pooled[b], pooled[b], reach * along[b / 2][0], reach * along[b / 2][1]) - sums[b] * sums[b] / count) / norms[b]);
    }
    const int16_t mean = (sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7]) / (8 * count);
    EACH_VECTOR(k, total) {
        shorts sum = {0};
        for (int b = 0; b < BANDS; b++) sum += AT(pooled[b].at + k);
        AT(total.at + k) = ((sum >> 3) - all_of(MIN(mean, SHEET_LIMIT))) & -AT(inside.at + k);
    }
    const double norm = sheet_dot(total, total, 0, 0) + floor;
    for (int reach = 1; reach <= 8; reach *= 2)
        for (int way = 0; way < 2; way++)
            put(l, G_CLUMP, 0.08, sheet_dot(total, total, reach * way, reach * !way) / norm);
    if (finer.at) {
        const sheet child = halved(finer, false, stock);
        const double child_norm = sheet_dot(child, child, 0, 0) + floor;
        put(l, G_PARENT, 0.3, sheet_dot(child, total, 0, 0) / sqrt(norm * child_norm));
        const double fine_norm = sheet_dot(finer, finer, 0, 0) + 4 * floor;
        put(l, G_PARENT, 0.3, sheet_dot(finer, v->blob, 0, 0) / sqrt(v->blob_energy * fine_norm));
    }
    return total;
}

/* Edges and lines that cross the whole picture, and the periods at which they come. */
static void put_straightness(ledger *l, const level *v, bool with_periods, tg_arena *arena) {
    const int pitch = v->picture.pitch, rows = v->picture.rows, mark = tg_mark(arena);
    int32_t *profile = TAKE(arena, int32_t, MAX(pitch, rows));
    for (int b = 0; b < 4; b++) {
        const int length = b < 2 ? v->width : v->height;
        memset(profile, 0, MAX(pitch, rows) * sizeof *profile);
        for (int row = 0; row < rows; row++) {
            const int16_t *restrict values = v->bands[b].at + (size_t)row * pitch;
            int32_t sum = 0;
            if (b < 2) for (int k = 0; k < pitch; k++) profile[k] += values[k];
            else for (int k = 0; k < pitch; k++) sum += values[k];
            profile[row] += sum;
        }
        int64_t squares = 0, sizes = 0;
        for (int k = 0; k < length; k++) squares += (int64_t)profile[k] * profile[k], sizes += abs(profile[k]);
        const double share = squares * (length / v->count) / v->energy[b];
        put(l, G_STRAIGHT, 0.3, sqrt(share + 0.05));
        put(l, G_STRAIGHT, 0.2, sizes / sqrt(v->count * v->energy[b]));
        /* Regular joints repeat exactly, so the rectified profile has strong periods. */
        for (int period = 1; with_periods && period <= PERIODS; period++) {
            float real = 0, imaginary = 0;
            for (int k = 0, turn = 0, pace = (period << 20) / length; k < length; k++, turn += pace) {
                real += profile[k] * l->target->sines[(turn >> 10 & 1023) + 256];
                imaginary += profile[k] * l->target->sines[turn >> 10 & 1023];
            }
            const double power = ((double)real * real + (double)imaginary * imaginary) / (v->count * v->energy[b]);
            put(l, G_PERIOD, 0.15, sqrt(fmax(power, 40 / v->count)));
        }
    }
    tg_release(arena, mark);
}

/* Luma and two opponent colours, in eighths of a level, with the last row and column repeated. */
static void load_colours(const tg_picture *p, sheet colours[COLOURS], sheet_stock *stock) {
    const int pitch = ROUND_UP(p->width, 32), rows = ROUND_UP(p->height, 32);
    for (int c = 0; c < COLOURS; c++) colours[c] = new_sheet(stock, pitch, rows);
    for (int row = 0; row < rows; row++) {
        const size_t from = (size_t)MIN(row, p->height - 1) * p->width, to = (size_t)row * pitch;
        for (int k = 0; k < pitch; k += SHORT_LANES) {
            const shorts r = widened(p->red + from + k), g = widened(p->green + from + k), b = widened(p->blue + from + k);
            AT(colours[0].at + to + k) = (r * 19 + g * 37 + b * 8 + 4) >> 3;
            AT(colours[1].at + to + k) = (r - b) * 4;
            AT(colours[2].at + to + k) = (g + g - r - b) * 2;
        }
        for (int c = 0; c < COLOURS; c++)
            for (int k = p->width; k < pitch; k++) colours[c].at[to + k] = colours[c].at[to + p->width - 1];
    }
}

static void calibrate_colour(texture_target *t, int c, sheet picture) {
    double sum = 0, squares = 0;
    for (size_t k = 0; k < sheet_length(picture); k++) sum += picture.at[k], squares += picture.at[k] * picture.at[k];
    t->mean[c] = sum / sheet_length(picture);
    t->deviation[c] = sqrt(fmax(squares / sheet_length(picture) - t->mean[c] * t->mean[c], 0)) + 4;
}

static void describe(ledger *l, const tg_picture *p, texture_target *calibrated, tg_arena *arena) {
    const texture_target *t = l->target;
    const size_t room = sheet_room(ROUND_UP(p->width, 32), ROUND_UP(p->height, 32));
    sheet_stock lasting = {TAKE(arena, int16_t, 14 * room)}, scratch = {TAKE(arena, int16_t, 22 * room)};
    sheet colours[COLOURS], finer[COLOURS] = {0};
    load_colours(p, colours, &lasting);
    for (int c = 0; calibrated && c < COLOURS; c++) calibrate_colour(calibrated, c, colours[c]);
    for (int c = 1; c < COLOURS; c++) colours[c] = halved(colours[c], false, &lasting);
    level v = {.width = p->width, .height = p->height};
    for (int depth = 0; depth < LEVELS; depth++, v.width /= 2, v.height /= 2) {
        v.inside = inside_of(colours[0], v.width, v.height, &lasting);
        sheet luma_blob = {0};
        double luma_energy = 0;
        for (int c = 0; c < (depth ? COLOURS : 1); c++) {
            sheet_stock stock = scratch;
            v.picture = colours[c];
            if (calibrated) {
                sheet_stock trial = stock;
                filter(&v, 128, 0, 0, &trial);
                double energy = 0;
                for (int b = 0; b < BANDS; b++) energy += 4 * sheet_dot(v.bands[b], v.bands[b], 0, 0) / (BANDS * v.count);
                calibrated->spread[c][depth] = sqrt(energy) + 3;
                if (!c) calibrated->weight[0] = 1;
                if (c && depth == 1) calibrated->weight[c] = 0.6 * calibrated->spread[c][1] / (calibrated->spread[c][1] + calibrated->spread[0][1]);
            }
            const sheet blurred = filter(&v, t->spread[c][depth], t->mean[c], t->deviation[c], &stock);
            l->weight = t->weight[c] * level_weights[depth];
            put_tails(l, &v);
            if (depth < 4 && (!c || depth < 3)) {
                if (!c) put_correlations(l, &v);
                const sheet energies = put_energies(l, &v, finer[c], &stock);
                if (c) put(l, G_CROSS, 1.5, sheet_dot(energies, finer[0], 0, 0) / sqrt((sheet_dot(energies, energies, 0, 0) + v.count) * (sheet_dot(finer[0], finer[0], 0, 0) + v.count)));
                if (depth < 2) put_layout(l, 1.5, energies, v.count);
                finer[c] = new_sheet(&lasting, energies.pitch, energies.rows);
                memcpy(finer[c].at, energies.at, sheet_length(energies) * sizeof *energies.at);
            }
            if (depth == 1 || depth == 2) put_layout(l, 1, v.blob, v.count);
            if (depth == 2) put_layout(l, 1, v.shade, v.count);
            if (depth < 3) put_straightness(l, &v, depth == 1, arena);
            if (depth == 1) {
                const double unit = t->deviation[c] / (1 << (t->deviation[c] >= 256) << (t->deviation[c] >= 512) << (t->deviation[c] >= 1024));
                double tails[8];
                sheet_tails(v.shade, (int16_t[]){0, 0.5 * unit, unit, 1.8 * unit}, tails);
                for (int k = 0; k < 8; k++) put(l, G_HISTOGRAM, 0.3, sqrt(tails[k] / (unit * v.count) + 0.004));
            }
            if (c) put(l, G_CROSS, 0.5, sheet_dot(v.blob, luma_blob, 0, 0) / sqrt(v.blob_energy * luma_energy));
            else if (depth) {
                luma_blob = new_sheet(&lasting, v.blob.pitch, v.blob.rows), luma_energy = v.blob_energy;
                memcpy(luma_blob.at, v.blob.at, sheet_length(v.blob) * sizeof *v.blob.at);
            }
            if (depth < LEVELS - 1) colours[c] = halved(blurred, false, &lasting);
        }
    }
}

static void *prepare_texture(const tg_picture *p, int variant, tg_arena *arena) {
    const char *text = getenv("GW");
    for (int k = 0, n; text && k < GROUPS + LEVELS && sscanf(text, "%lf%n", k < GROUPS ? &group_weights[k] : &level_weights[k - GROUPS], &n) == 1; k++) text += n;
    texture_target *t = tg_keep(arena, sizeof *t + 4 * sheet_room(ROUND_UP(p->width, 32), ROUND_UP(p->height, 32)) * sizeof *t->layout);
    t->by_position = variant == 2;
    for (int k = 0; k < 1280; k++) t->sines[k] = round(4096 * sin(k * (M_PI / 512))) / 4096;
    ledger l = {t, t->statistics, TAKE(arena, float, MAX_STATISTICS), 0, t->layout, true, 0};
    describe(&l, p, t, arena);
    return t;
}

static double score_texture(const void *prepared, const tg_picture *p, tg_arena *arena) {
    const texture_target *t = prepared;
    ledger l = {t, TAKE(arena, float, MAX_STATISTICS), TAKE(arena, float, MAX_STATISTICS), 0, (int16_t *)t->layout, false, 0};
    describe(&l, p, NULL, arena);
    double total = 0;
    for (int k = 0; k < l.count; k++) total += l.weights[k] * fabsf(l.values[k] - t->statistics[k]);
    return total;
}
