/* Jiang, Wang and Zhang, "Alignment of trees: an alternative to tree edit" (1995).

   The tables hold savings against aligning every node with a gap, so whatever faces nothing is 0.
   A commutative op of two arguments is tried both ways round. */
#include "align.h"

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    const tg_language *language;
    const tg_aligning *aligning;
    tg_view *a, *b;
    float *trees;   /* [place of a, place of b] */
    float *forests; /* [run of a, run of b], where at least one run is all of a place's arguments */
    uint32_t *runs_of_a, *runs_of_b; /* where the numbers of each place's shorter runs start */
    size_t run_columns;
} tables;

/* A run of one place's arguments. `turn` is 1 if the two of them are swapped. */
typedef struct { int place, kids, arity, from, to, turn; } run;

typedef float grid[TG_MAX_OPEN_ARITY + 1][TG_MAX_OPEN_ARITY + 1];

/* The last part of an alignment of two runs: it takes the arguments from `p` and from `q` on. */
typedef struct { float saving; int p, q; } move;

/* All of a place's arguments have the place's own number. Shorter runs, of two or more, follow. */
static size_t number_runs(const tg_view *view, uint32_t *starts) {
    size_t count = view->count;
    for (uint32_t i = 0; i < view->count; i++) {
        const int arity = view->places[i].arity;
        starts[i] = count;
        count += arity > 2 ? arity * (arity - 1) / 2 : 0;
    }
    return count;
}

INLINE size_t run_number(const uint32_t *starts, run r, int from, int to) {
    return to - from == r.arity ? (size_t)r.place : starts[r.place] + (to - 1) * (to - 2) / 2 + from;
}

INLINE run arguments(const tg_view *view, int place, int arity) {
    return (run){place, view->places[place].kids, arity, 0, arity, 0};
}

INLINE uint32_t kid(run r, int k) { return r.kids + (k ^ r.turn); }
INLINE float *tree_at(const tables *t, size_t i, size_t j) { return &t->trees[i * t->b->count + j]; }
INLINE float *forest_at(const tables *t, size_t i, size_t j) { return &t->forests[i * t->run_columns + j]; }

INLINE void consider(move *best, float saving, int p, int q) {
    const bool better = saving > best->saving;
    *best = (move){better ? saving : best->saving, better ? p : best->p, better ? q : best->q};
}

/* The last trees face each other, or one faces nothing, or the root of one faces a gap while its
   arguments face several trees. */
INLINE move last_move(const tables *t, run a, run b, grid best, int p, int q) {
    const int u = kid(a, p - 1), v = kid(b, q - 1);
    move found = {best[p - 1][q - 1] + *tree_at(t, u, v), p - 1, q - 1};
    consider(&found, best[p - 1][q], p - 1, q);
    consider(&found, best[p][q - 1], p, q - 1);
    for (int k = a.from; k < p - 1; k++)
        consider(&found, best[k][q - 1] + *forest_at(t, run_number(t->runs_of_a, a, k, p), v), k, q - 1);
    for (int k = b.from; k < q - 1; k++)
        consider(&found, best[p - 1][k] + *forest_at(t, u, run_number(t->runs_of_b, b, k, q)), p - 1, k);
    return found;
}

/* best[p][q] becomes the saving for the runs' arguments before p and before q. */
INLINE void fill(const tables *t, run a, run b, grid best) {
    for (int q = b.from; q <= b.to; q++) best[a.from][q] = 0;
    for (int p = a.from + 1; p <= a.to; p++) {
        best[p][b.from] = 0;
        for (int q = b.from + 1; q <= b.to; q++) best[p][q] = last_move(t, a, b, best, p, q).saving;
    }
}

/* Swaps a commutative op's arguments, if there is one. Swapping both ops' would only mirror them. */
INLINE bool turn(const tables *t, run *a, run *b) {
    const bool *commutative = t->aligning->commutative;
    a->turn = a->arity == 2 && commutative[t->a->places[a->place].label];
    b->turn = b->arity == 2 && commutative[t->b->places[b->place].label] && !a->turn;
    return a->turn | b->turn;
}

INLINE void improve(float *entry, float saving) { *entry = MAX(*entry, saving); }

INLINE void tabulate_runs(const tables *t, run a, run b) {
    grid best;
    for (run tail = a; tail.from + 2 <= a.to || !tail.from; tail.from++) {
        fill(t, tail, b, best);
        for (int p = MIN(tail.from + 2, a.to); p <= a.to; p++)
            improve(forest_at(t, run_number(t->runs_of_a, a, tail.from, p), b.place), best[p][b.to]);
    }
    for (run tail = b; b.arity > 2 && tail.from + 2 <= b.to; tail.from++) {
        fill(t, a, tail, best);
        for (int q = tail.from + 2; q <= b.to; q++)
            improve(forest_at(t, a.place, run_number(t->runs_of_b, b, tail.from, q)), best[a.to][q]);
    }
}

/* The roots face each other, or one tree lies wholly under an argument of the other's root. The
   move holds the two places to go on with. */
INLINE move root_move(const tables *t, run a, run b) {
    const float saving = tg_saving(t->language, t->aligning, t->a, a.place, t->b, b.place);
    move found = {MAX(saving, 0) + *forest_at(t, a.place, b.place), a.place, b.place};
    for (int k = 0; k < a.arity; k++) consider(&found, *tree_at(t, a.kids + k, b.place), a.kids + k, b.place);
    for (int k = 0; k < b.arity; k++) consider(&found, *tree_at(t, a.place, b.kids + k), a.place, b.kids + k);
    return found;
}

INLINE void tabulate_pair(const tables *t, run a, run b) {
    if (a.arity && b.arity) {
        tabulate_runs(t, a, b);
        if (a.arity > 1 && b.arity > 1 && turn(t, &a, &b)) tabulate_runs(t, a, b);
    }
    *tree_at(t, a.place, b.place) = root_move(t, a, b).saving;
}

/* The usual arities get copies of the code in which they are constants, and so have no loops. */
#define WITH_ARITY(arity, call)  \
    switch (arity) {             \
    case 0: call(0); break;      \
    case 1: call(1); break;      \
    case 2: call(2); break;      \
    default: call(arity); break; \
    }

INLINE void tabulate_row(const tables *t, run a) {
#define PAIR(arity) tabulate_pair(t, a, arguments(t->b, j, arity))
    for (int j = t->b->count; j--;) WITH_ARITY((int)t->b->places[j].arity, PAIR)
}

static void tabulate(const tables *t) {
#define ROW(arity) tabulate_row(t, arguments(t->a, i, arity))
    for (int i = t->a->count; i--;) WITH_ARITY((int)t->a->places[i].arity, ROW)
}

/* What is left to trace back: two trees, or two runs of their arguments. */
typedef struct { run a, b; bool is_trees; } task;

static task whole_task(const tables *t, int i, int j, bool is_trees) {
    const run a = arguments(t->a, i, t->a->places[i].arity), b = arguments(t->b, j, t->b->places[j].arity);
    return (task){a, b, is_trees};
}

static task *trace_runs(const tables *t, run a, run b, task *top) {
    grid best;
    run turned_a = a, turned_b = b;
    const bool may_turn = turn(t, &turned_a, &turned_b);
    fill(t, turned_a, turned_b, best);
    const float turned = best[a.to][b.to];
    fill(t, a, b, best);
    if (may_turn && turned > best[a.to][b.to]) {
        fill(t, a = turned_a, b = turned_b, best);
        t->a->places[a.place].crossed |= t->a->places[a.place].partner == (uint32_t)b.place;
    }
    for (int p = a.to, q = b.to; p > a.from && q > b.from;) {
        const move last = last_move(t, a, b, best, p, q);
        if (last.p < p && last.q < q) {
            *top = whole_task(t, kid(a, p - 1), kid(b, q - 1), p - last.p + q - last.q == 2);
            if (p - last.p > 1) top->a = (run){a.place, a.kids, a.arity, last.p, p, 0};
            if (q - last.q > 1) top->b = (run){b.place, b.kids, b.arity, last.q, q, 0};
            top++;
        }
        p = last.p, q = last.q;
    }
    return top;
}

static void trace_back(const tables *t, tg_arena *arena) {
    task *const stack = TAKE(arena, task, t->a->count), *top = stack; /* tasks share no places */
    for (*top++ = whole_task(t, 0, 0, true); top > stack;) {
        const task next = *--top;
        const int i = next.a.place, j = next.b.place;
        if (next.is_trees) {
            const move found = root_move(t, next.a, next.b);
            if (found.p != i || found.q != j) {
                *top++ = whole_task(t, found.p, found.q, true);
                continue;
            }
            if (tg_saving(t->language, t->aligning, t->a, i, t->b, j) >= 0) tg_pair(t->a, i, t->b, j);
        }
        top = trace_runs(t, next.a, next.b, top);
    }
}

void tg_pair_optimally(const tg_language *language, const tg_aligning *aligning, tg_view *a, tg_view *b,
                       tg_arena *arena) {
    const int mark = tg_mark(arena);
    tables t = {.language = language, .aligning = aligning, .a = a, .b = b};
    t.runs_of_a = TAKE(arena, uint32_t, a->count);
    t.runs_of_b = TAKE(arena, uint32_t, b->count);
    t.run_columns = number_runs(b, t.runs_of_b);
    const size_t forests = number_runs(a, t.runs_of_a) * t.run_columns;
    t.forests = memset(TAKE(arena, float, forests), 0, forests * sizeof(float));
    t.trees = TAKE(arena, float, (size_t)a->count * b->count);
    tabulate(&t);
    trace_back(&t, arena);
    tg_release(arena, mark);
}
