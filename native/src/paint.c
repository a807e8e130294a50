/* Gives a batch of fields a target's colours. */
#include "internal.h"

typedef struct {
    const tg_palette *palette;
    const tg_pictures *fields;
    float *knots;
} painting;

static void paint_one(void *job, size_t item, tg_arena *arena) {
    (void)arena;
    const painting *p = job;
    const tg_pictures *f = p->fields;
    tg_cpu->paint(p->palette, (uint8_t *)f->pixels + f->slots[3 * item] * f->slot_size,
                  (size_t)f->width * f->height, f->slot_size, p->knots + item * 3 * TG_KNOTS);
}

bool tg_paint(tg_workers *workers, const tg_palette *palette, const tg_pictures *fields, float *knots) {
    painting job = {palette, fields, knots};
    return tg_for_each(workers, fields->count, paint_one, &job);
}
