/* B is copied to shared memory, in a layout that the matrix units read.
 *
 * Along the terms, a step has a line of 64 bytes for each column. Otherwise it has, for each half of the
 * columns, a line of 128 bytes for each term. Either way, the vectors of a line are swizzled. */
#ifndef VLY_OPS_MATMUL_HOPPER_RIGHTS_H
#define VLY_OPS_MATMUL_HOPPER_RIGHTS_H

#include "ops/matmul/hopper/lefts.h"

enum { STEP_VECTORS = STEP_BYTES / 16, MOST_COPIES = STEP_VECTORS / TEAM_THREADS };

/* The vectors that a thread copies in each step. */
typedef struct right_source {
    uint32_t offsets[MOST_COPIES]; /* in B */
    uint32_t places[MOST_COPIES];  /* in bytes of shared memory */
    uint32_t term, term_gap;       /* of the first in a step, and from each to the next */
} right_source;

DEVICE uint32_t swizzled(uint32_t place, uint32_t line_bytes) {
    return place ^ (place / 128 * 16 & (line_bytes - 1));
}

DEVICE right_source right_source_of(const work *w) {
    bool is_along = w->runs_along_terms[VLY_PRODUCT_B];
    uint32_t thread = thread_index();
    right_source s = {{0}, {0}, is_along ? thread % 4 * 8 : thread / 16, is_along ? 0 : w->threads / 16};
    UNROLL for (uint32_t i = 0; i < MOST_COPIES; i++) {
        uint32_t term = s.term + i * s.term_gap;
        uint32_t column = is_along ? (thread + i * w->threads) / 4 : thread % 16 * 8;
        uint32_t line = column / 64 * DEPTH + (mixes_terms(w) ? mixed_term(term) : term);
        s.offsets[i] = line_offset(w, VLY_PRODUCT_B, column, is_along ? 1 : 8) +
                       term * (is_along ? 1 : term_stride(w, VLY_PRODUCT_B));
        s.places[i] = is_along ? swizzled(thread * 16, 64) + i * w->threads * 16
                               : swizzled(line * 128 + column % 64 * 2, 128);
    }
    return s;
}

/* Terms past the end are zeros. */
DEVICE void fetch_rights(const work *w, const right_source *s, uint32_t first_term, uint32_t to) {
    uint64_t step = step_address(w, VLY_PRODUCT_B, first_term);
    UNROLL for (uint32_t i = 0; i < MOST_COPIES; i++) {
        if (i * w->threads < STEP_VECTORS)
            start_copy(to + s->places[i], step + (uint64_t)s->offsets[i] * 2,
                       has_term(w, first_term + i * s->term_gap, s->term));
    }
    end_batch_of_copies();
}

/* PTX's matrix descriptor for one half of a step. Its fields count in 16 bytes. */
DEVICE uint64_t describe_rights(const work *w, uint32_t step, uint32_t half) {
    enum { LEADING = 16, STRIDE = 32, SWIZZLE = 62, SWIZZLE_128 = 1, SWIZZLE_64 = 2 };
    bool is_along = w->runs_along_terms[VLY_PRODUCT_B];
    uint32_t start = step + half * (is_along ? 16 * 2 : 16 * 128);
    uint32_t to_other_columns = is_along ? 16 : DEPTH * 128, eight_lines = 8 * (is_along ? 64 : 128);
    return (start / 16 + (to_other_columns / 16 << LEADING)) | (uint64_t)(eight_lines / 16) << STRIDE |
           (uint64_t)(is_along ? SWIZZLE_64 : SWIZZLE_128) << SWIZZLE;
}

#endif
