/* Behaviours that are means of channels, 0..255. */
#pragma once
#include "pixels.h"

#define CHANNEL_MEAN(channel) \
    static double mean_##channel(const void *prepared, const tg_picture *p, tg_arena *arena) { \
        (void)prepared, (void)arena; \
        return (double)plane_sum(p->channel, p->size) / p->size; \
    }
CHANNEL_MEAN(red)
CHANNEL_MEAN(green)
CHANNEL_MEAN(blue)

static double luminosity(const void *prepared, const tg_picture *p, tg_arena *arena) {
    (void)prepared, (void)arena;
    const uint64_t sum = plane_sum(p->red, p->size) + plane_sum(p->green, p->size) + plane_sum(p->blue, p->size);
    return (double)sum / (3 * p->size);
}
