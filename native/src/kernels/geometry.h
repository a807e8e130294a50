/* Behaviours that describe the shapes in a picture's grey. docs/measures.md defines them. */
#pragma once
#include "pixels.h"

enum { EDGE_STEP = 16, MAX_LAGS = 32 };

static double edges(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared;
    const uint8_t *grey = luma_plane(p, arena);
    const size_t width = p->width;
    quads counts = {0};
    for (size_t start = 0; start < p->size; start += width)
        for (size_t left = 0; left < width; left += BYTE_LANES) {
            const uint8_t *at = grey + start + left, *below = start + width < p->size ? at + width : at;
            const bytes here = *(const bytes *)at;
            const bytes across = byte_gaps(here, *(const bytes *)(at + 1)) & first_bytes(width - 1 - left);
            const bytes down = byte_gaps(here, *(const bytes *)below) & first_bytes(width - left);
            counts += add_bytes((bytes)((across >= EDGE_STEP) | (down >= EDGE_STEP)) & 1);
        }
    return (double)total_of(counts) / p->size;
}

/* The mean absolute difference between pixels that lie (across, down) apart; 0 if none do. */
static double mean_change(const uint8_t *grey, const tg_picture *p, int across, int down) {
    const size_t width = p->width, columns = width - abs(across), rows = p->height - down;
    const uint8_t *from = grey + MAX(-across, 0), *to = grey + down * width + MAX(across, 0);
    quads sums = {0};
    for (size_t left = 0; left < columns; left += BYTE_LANES) {
        const bytes inside = first_bytes(columns - left);
        for (size_t at = left; at < rows * width; at += width)
            sums += add_bytes(byte_gaps(*(const bytes *)(from + at), *(const bytes *)(to + at)) & inside);
    }
    return (double)total_of(sums) / MAX(columns * rows, 1);
}

/* Twice the distance over which the grey changes by half of the most that it does. */
static double scale(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared;
    const uint8_t *grey = luma_plane(p, arena);
    const int side = MAX(p->width, p->height);
    double changes[MAX_LAGS] = {0}, across = 0, down = 0, most = 0; /* at distances 0, 1, 2, 4, ... */
    for (int k = 1, lag = 1; lag <= side / 2; k++, lag *= 2) {
        if (lag <= p->width / 2) across = mean_change(grey, p, lag, 0);
        if (lag <= p->height / 2) down = mean_change(grey, p, 0, lag);
        changes[k] = across + down;
        most = MAX(most, changes[k]);
    }
    if (!most) return 1;
    int k = 1;
    while (changes[k] < most / 2) k++;
    const int far = 1 << (k - 1), near = far / 2;
    return 2 * (near + (far - near) * (most / 2 - changes[k - 1]) / (changes[k] - changes[k - 1])) / side;
}

/* Half of atan2(y, x), in degrees from 0 up to 180, to 1e-8: libm's last bit differs between systems. */
static double half_angle(double y, double x) {
    if (!y) return x < 0 ? 90 : 0;
    double tangent = fabs(y) / (sqrt(x * x + y * y) + fabs(x));
    for (int k = 0; k < 4; k++) tangent /= 1 + sqrt(1 + tangent * tangent);
    const double s = tangent * tangent;
    const double acute = 16 * 57.29577951308232 * tangent * (1 - s * (1. / 3 - s * (1. / 5 - s * (1. / 7))));
    const double upper = x < 0 ? 90 - acute : acute;
    return y < 0 ? 180 - upper : upper;
}

/* Lines at an angle a change by |sin(a - b)| in the direction b, and four directions settle a. Means
   of squares, as in a structure tensor, would let a few bright specks outvote the lines. */
static double direction(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared;
    const uint8_t *grey = luma_plane(p, arena);
    const double across = mean_change(grey, p, 1, 0), down = mean_change(grey, p, 0, 1);
    const double falling = mean_change(grey, p, 1, 1), rising = mean_change(grey, p, -1, 1);
    return half_angle((falling * falling - rising * rising) / 2, down * down - across * across);
}

/* The detail in an even blend of a plane with another, or with the other's negative. */
static double blend_detail(const uint8_t *restrict a, const uint8_t *restrict b, uint8_t negate,
                           const tg_picture *p, uint8_t *restrict blend) {
    for (size_t k = 0, size = p->size; k < size; k++) blend[k] = (a[k] + (uint8_t)(b[k] ^ negate) + 1) >> 1;
    return mean_change(blend, p, 1, 0) + mean_change(blend, p, 0, 1);
}

static double mirror_match(const uint8_t *grey, const uint8_t *mirror, const tg_picture *p, uint8_t *blend) {
    const double shared = blend_detail(grey, mirror, 0, p, blend);
    const double unshared = blend_detail(grey, mirror, 255, p, blend);
    return !unshared ? 1 : unshared < shared ? 1 - unshared / shared : 0;
}

/* Compares detail, as the eye does: a correlation of levels sees little but the broadest shading. */
static double symmetry(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared;
    const uint8_t *grey = luma_plane(p, arena);
    const size_t width = p->width, size = p->size;
    uint8_t *restrict flipped = tg_take(arena, padded_size(p)), *restrict mirrored = tg_take(arena, size);
    for (size_t start = 0; start < size; start += width)
        for (size_t left = 0; left < width; left += BYTE_LANES)
            *(bytes *)(flipped + start + left) = *(const bytes *)(grey + size - width - start + left);
    for (size_t k = 0; k < size; k++) mirrored[k] = flipped[size - 1 - k];
    uint8_t *blend = tg_take(arena, padded_size(p));
    return (mirror_match(grey, flipped, p, blend) + mirror_match(grey, mirrored, p, blend)) / 2;
}
