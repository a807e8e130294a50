/* Random numbers that depend on a key and a position alone. */
#pragma once
#include "internal.h"

typedef struct { uint64_t key, position; } stream;

static inline uint32_t bits(stream *s) { return tg_mix(s->key, s->position++) >> 32; }
static inline uint32_t below(stream *s, uint32_t bound) { return (uint64_t)bits(s) * bound >> 32; }
static inline float uniform(stream *s) { return (bits(s) >> 8) * 0x1p-24f; }
