/* One group's tile. While a step is multiplied, the one before may still be, and later ones are fetched. */
#ifndef VLY_OPS_MATMUL_HOPPER_TILE_H
#define VLY_OPS_MATMUL_HOPPER_TILE_H

#include "ops/matmul/hopper/results.h"
#include "ops/matmul/hopper/rights.h"

/* A is fetched for a pair of steps at a time, into two sets of registers that take turns. A wave has so few
 * counters for its loads that waiting for one step's would mean waiting for the next step's too. */
enum { PAIR = 2, LOOP_STEPS = 2 * PAIR };
_Static_assert(LOOP_STEPS *DEPTH == VLY_HOPPER_LOOP_TERMS, "the host counts the turns of the loop");

typedef struct progress {
    left_source left;
    right_source right;
    uint32_t term;
    uint32_t read_place, written_place; /* of steps in the room */
    sums totals[2];                     /* by pair of rows */
} progress;

DEVICE uint32_t next_place(uint32_t place) {
    return place + STEP_BYTES == OWN_CONSTANT(VLY_HOPPER_ROOM_STEPS) * STEP_BYTES ? 0 : place + STEP_BYTES;
}

/* The rest of the room is being read. */
DEVICE uint32_t right_steps_ahead(void) {
    return OWN_CONSTANT(VLY_HOPPER_ROOM_STEPS) - 1 - OWN_CONSTANT(VLY_HOPPER_OVERLAP);
}

DEVICE void fetch_next_rights(const work *w, progress *p, uint32_t steps_ahead) {
    fetch_rights(w, &p->right, p->term + steps_ahead * DEPTH, room_address() + p->written_place);
    p->written_place = next_place(p->written_place);
}

DEVICE void fetch_pair_of_lefts(const work *w, const progress *p, uint32_t steps_ahead, fetched pair[PAIR]) {
    UNROLL for (uint32_t i = 0; i < PAIR; i++) {
        fetch_lefts(w, &p->left, p->term + (steps_ahead + i) * DEPTH, &pair[i]);
    }
}

DEVICE void take_step(const work *w, progress *p, fetched waiting[LOOP_STEPS], uint32_t step) {
    lefts ready[4];
    put_terms_in_order(w, &waiting[step]);
    UNROLL for (uint32_t i = 0; i < 4; i++) {
        ready[i] = lefts_of(w, &waiting[step], i / 2, i % 2 * 2);
    }
    await_next_copies();
    if (step % PAIR == 0)
        fetch_pair_of_lefts(w, p, PAIR, &waiting[(step + PAIR) % LOOP_STEPS]);
    /* Past this, the step has come from all threads, and no product reads the place that is written next. */
    group_barrier();
    begin_batch_of_products();
    UNROLL for (uint32_t i = 0; i < 4; i++) {
        start_product(&p->totals[i % 2], &ready[i],
                      describe_rights(w, room_address() + p->read_place, i / 2));
    }
    end_batch_of_products();
    fetch_next_rights(w, p, right_steps_ahead());
    await_earlier_products();
    p->read_place = next_place(p->read_place);
    p->term += DEPTH;
}

DEVICE void take_loop_steps(const work *w, progress *p, fetched waiting[LOOP_STEPS]) {
    UNROLL for (uint32_t step = 0; step < LOOP_STEPS; step++) {
        take_step(w, p, waiting, step);
    }
}

DEVICE void multiply_tile(const ptx_buffers *buffers, const ptx_arguments *arguments) {
    uint32_t group = group_index(arguments->words[VLY_ARG_GROUPS_X]);
    if (group >= arguments->words[VLY_ARG_GROUPS])
        return;
    work w = work_of(buffers, arguments, group);
    progress p = {left_source_of(&w), right_source_of(&w), w.first_term};
    fetched waiting[LOOP_STEPS];
    fetch_pair_of_lefts(&w, &p, 0, waiting);
    LOOP for (uint32_t i = 0; i < right_steps_ahead(); i++) {
        fetch_next_rights(&w, &p, i);
    }
    pin(&p.totals[0]);
    pin(&p.totals[1]);
    do {
        take_loop_steps(&w, &p, waiting);
    } while (p.term < w.end_term);
    await_all_products();
    pin(&p.totals[0]);
    pin(&p.totals[1]);
    await_all_copies();
    group_barrier();
    finish(&w, p.totals);
}

#endif
