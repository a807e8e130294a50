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

/* The mean absolute difference between pixels that lie (across, down) apart. */
static double mean_change(const uint8_t *grey, const tg_picture *p, size_t across, size_t down) {
    const size_t width = p->width, columns = width - across, rows = p->height - down;
    quads sums = {0};
    for (size_t left = 0; left < columns; left += BYTE_LANES) {
        const bytes inside = first_bytes(columns - left);
        for (size_t row = 0; row < rows; row++) {
            const uint8_t *at = grey + row * width + left;
            sums += add_bytes(byte_gaps(*(const bytes *)at, *(const bytes *)(at + down * width + across)) & inside);
        }
    }
    return (double)total_of(sums) / (columns * rows);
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

/* The structure tensor's axis, from the two diagonal differences of each 2 x 2 block. */
static double direction(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared;
    const uint8_t *grey = luma_plane(p, arena);
    const size_t width = p->width, rows = p->height - 1, run = SUM_RUN / BYTE_LANES;
    int64_t diagonal = 0, upright = 0;
    for (size_t left = 0; left + 1 < width; left += BYTE_LANES)
        for (size_t top = 0; top < rows; top += run) {
            const words inside = (words)first_bytes(width - 1 - left);
            ints squares = {0}, products = {0};
            for (size_t row = top; row < MIN(top + run, rows); row++) {
                const uint8_t *at = grey + row * width + left;
                const words a = *(const words *)at & inside, b = *(const words *)(at + 1) & inside;
                const words c = *(const words *)(at + width) & inside, d = *(const words *)(at + width + 1) & inside;
                for (int half = 0; half < 2; half++) {
                    const shorts falling = half_of(d, half) - half_of(a, half);
                    const shorts rising = half_of(b, half) - half_of(c, half);
                    squares += dot_pairs(falling + rising, falling - rising);
                    products += dot_pairs(falling, rising);
                }
            }
            for (int k = 0; k < LANES; k++) diagonal += squares[k], upright += products[k];
        }
    return half_angle(diagonal, -2 * upright);
}

/* The mean of the correlations with the two mirror images, each counted from 0. */
static double symmetry(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared;
    const uint8_t *restrict grey = luma_plane(p, arena);
    const size_t width = p->width, size = p->size;
    const double mean = plane_mean(grey, size), variance = plane_covariance(grey, grey, size, mean);
    if (variance <= 0) return 1;
    uint8_t *restrict flipped = tg_take(arena, padded_size(p)), *restrict mirrored = tg_take(arena, padded_size(p));
    for (size_t start = 0; start < size; start += width)
        for (size_t left = 0; left < width; left += BYTE_LANES)
            *(bytes *)(flipped + start + left) = *(const bytes *)(grey + size - width - start + left);
    for (size_t k = 0; k < size; k++) mirrored[k] = flipped[size - 1 - k];
    const double across = plane_covariance(grey, mirrored, size, mean);
    const double down = plane_covariance(grey, flipped, size, mean);
    return (MAX(across, 0) + MAX(down, 0)) / (2 * variance);
}
