/* A goes from its buffer straight into registers, since Vulkan gives a group too little shared memory to keep
 * enough steps of both factors under way. */
#ifndef VLY_OPS_MATMUL_HOPPER_LEFTS_H
#define VLY_OPS_MATMUL_HOPPER_LEFTS_H

#include "ops/matmul/hopper/work.h"

/* A thread's share of a step, as it lies in A. Along the terms, that is eight of them for each row. Otherwise
 * it is the four rows for each of eight terms. */
typedef struct fetched {
    uint32_t words[16];
} fetched;

typedef struct left_source {
    uint32_t offsets[THREAD_ROWS]; /* only the first, unless A runs along the terms */
    uint32_t term;                 /* this thread's first in a step */
} left_source;

DEVICE left_source left_source_of(const work *w) {
    bool is_along = w->runs_along_terms[VLY_PRODUCT_A];
    left_source s = {{0}, thread_index() % 4 * (is_along ? 8 : 2)};
    UNROLL for (uint32_t i = 0; i < THREAD_ROWS; i++) {
        uint32_t row = thread_index() / 4 * THREAD_ROWS + i;
        s.offsets[i] = line_offset(w, VLY_PRODUCT_A, row, is_along ? 1 : THREAD_ROWS) +
                       s.term * (is_along ? 1 : term_stride(w, VLY_PRODUCT_A));
    }
    return s;
}

/* Terms past the end are zeros. */
DEVICE void fetch_lefts(const work *w, const left_source *s, uint32_t first_term, fetched *f) {
    uint64_t step = step_address(w, VLY_PRODUCT_A, first_term);
    if (w->runs_along_terms[VLY_PRODUCT_A]) {
        UNROLL for (uint32_t i = 0; i < THREAD_ROWS; i++) {
            load_four_words(&f->words[4 * i], step + (uint64_t)s->offsets[i] * 2,
                            has_term(w, first_term, s->term));
        }
        return;
    }
    uint64_t start = step + (uint64_t)s->offsets[0] * 2;
    UNROLL for (uint32_t i = 0; i < 8; i++) {
        uint32_t term = i / 2 * 8 + i % 2;
        load_two_words(&f->words[2 * i], start + (uint64_t)term_stride(w, VLY_PRODUCT_A) * (term * 2),
                       has_term(w, first_term + term, s->term));
    }
}

/* A thread that has loaded eight neighbouring terms holds others than the instruction takes it to. That does
 * no harm if B's are out of order in the same way, which is free only where each has a line of its own. */
DEVICE bool mixes_terms(const work *w) {
    return w->runs_along_terms[VLY_PRODUCT_A] && !w->runs_along_terms[VLY_PRODUCT_B];
}

/* Where the instruction then has a term of the step: its lane and its word change places. */
DEVICE uint32_t mixed_term(uint32_t term) {
    return term % 2 + term / 8 * 2 + term / 2 % 4 * 8;
}

/* Word i of a quad's lane j changes places with word j of its lane i. */
DEVICE void transpose_in_quad(uint32_t words[4]) {
    UNROLL for (uint32_t bit = 1; bit <= 2; bit++) {
        bool is_high = thread_index() & bit;
        UNROLL for (uint32_t low = 0; low <= 3 - bit; low += 3 - bit) {
            uint32_t first = words[low], second = words[low + bit];
            uint32_t other = exchange(is_high ? first : second, bit);
            words[low] = is_high ? other : first;
            words[low + bit] = is_high ? second : other;
        }
    }
}

DEVICE void put_terms_in_order(const work *w, fetched *f) {
    if (!w->runs_along_terms[VLY_PRODUCT_A] || mixes_terms(w))
        return;
    UNROLL for (uint32_t row = 0; row < THREAD_ROWS; row++) {
        transpose_in_quad(&f->words[4 * row]);
    }
}

/* Of one half of the step, and one pair of rows. */
DEVICE lefts lefts_of(const work *w, const fetched *f, uint32_t half, uint32_t first_row) {
    /* Makes a copy that the driver's compiler cannot see through. It would move a plain one in among the
     * products, and then run those one at a time. */
    uint32_t unchanged = w->end_term ? 0x3210 : 0;
    bool is_along = w->runs_along_terms[VLY_PRODUCT_A];
    lefts picked;
    UNROLL for (uint32_t i = 0; i < 4; i++) {
        uint32_t row = first_row + i % 2, pair = 2 * half + i / 2;
        uint32_t along = f->words[4 * row + pair], even = f->words[4 * pair + row / 2];
        uint32_t odd = f->words[4 * pair + 2 + row / 2];
        picked.words[i] = pick_bytes(is_along ? along : even, is_along ? 0 : odd,
                                     is_along ? unchanged : 0x5410 + row % 2 * 0x2222);
    }
    return picked;
}

#endif
