/* Behaviours that describe a picture's colours. */
#pragma once
#include "pixels.h"

#define CHANNEL_MEAN(channel) \
    static double mean_##channel(const void *prepared, const tg_picture *p, tg_arena *arena) { \
        (void)prepared, (void)arena; \
        return plane_mean(p->channel, p->size); \
    }
CHANNEL_MEAN(red)
CHANNEL_MEAN(green)
CHANNEL_MEAN(blue)

static double luminosity(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared, (void)arena;
    if (is_grey(p)) return plane_mean(p->red, p->size);
    const uint64_t sum =
        plane_sum(p->red, p->size) + plane_sum(p->green, p->size) + plane_sum(p->blue, p->size);
    return (double)sum / (3 * p->size);
}

/* Hasler and Suesstrunk's: the deviation of R - G and (R + G) / 2 - B, plus 0.3 of their mean's length. */
static double colourfulness(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared, (void)arena;
    if (is_grey(p)) return 0;
    const uint8_t *r = p->red, *g = p->green, *b = p->blue;
    const size_t n = p->size;
    const double red = plane_mean(r, n), green = plane_mean(g, n);
    const double red_green = red - green, yellow_blue = (red + green) / 2 - plane_mean(b, n);
    const double tint = red_green * red_green + yellow_blue * yellow_blue;
    /* The sum of (2 (R - G))^2 + (R + G - 2 B)^2, multiplied out. */
    const uint64_t squares = 5 * (plane_dot(r, r, n) + plane_dot(g, g, n)) + 4 * plane_dot(b, b, n) -
                             6 * plane_dot(r, g, n) - 4 * (plane_dot(r, b, n) + plane_dot(g, b, n));
    return sqrt(fmax(squares / (4.0 * n) - tint, 0)) + 0.3 * sqrt(tint);
}
