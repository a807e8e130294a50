/* The sums that a least-squares mix of planes needs. */
#include "internal.h"

enum { RUN = 1024 }; /* so many products of a level and a probe fit 32 bits */

typedef struct {
    const uint8_t *planes;
    const int16_t *probes;
    size_t size, probe_count;
    int64_t *moments;
} probing;

static inline int32_t dot(const int16_t *a, const int16_t *b, size_t count) {
    int32_t sum = 0;
    for (size_t k = 0; k < count; k++) sum += a[k] * b[k];
    return sum;
}

static void probe_one(void *job, size_t item, tg_arena *arena) {
    (void)arena;
    const probing *p = job;
    int64_t *moments = p->moments + item * (2 + p->probe_count);
    memset(moments, 0, (2 + p->probe_count) * sizeof *moments);
    for (size_t start = 0; start < p->size; start += RUN) {
        const uint8_t *plane = p->planes + item * p->size + start;
        const size_t count = MIN(RUN, p->size - start);
        uint8_t any = 0;
        for (size_t k = 0; k < count; k++) any |= plane[k];
        if (!any) continue; /* most shapes cover little of the picture */
        int16_t levels[RUN];
        int32_t sum = 0;
        for (size_t k = 0; k < count; k++) sum += levels[k] = plane[k];
        moments[0] += sum;
        moments[1] += dot(levels, levels, count);
        for (size_t probe = 0; probe < p->probe_count; probe++)
            moments[2 + probe] += dot(levels, p->probes + probe * p->size + start, count);
    }
}

bool tg_moments(tg_workers *workers, const uint8_t *planes, size_t count, size_t size,
                const int16_t *probes, size_t probe_count, int64_t *moments) {
    probing job = {planes, probes, size, probe_count, moments};
    return tg_for_each(workers, count, probe_one, &job);
}

void tg_weigh(const uint8_t *planes, size_t count, size_t size, const int16_t *weights, int32_t *sums) {
    memset(sums, 0, 3 * size * sizeof *sums);
    for (size_t plane = 0; plane < count; plane++)
        for (int channel = 0; channel < 3; channel++) {
            const uint8_t *restrict levels = planes + plane * size;
            int32_t *restrict out = sums + channel * size;
            const int16_t weight = weights[3 * plane + channel];
            for (size_t k = 0; k < size; k++) out[k] += weight * (int16_t)levels[k];
        }
}
