/* A group's share of a vly_product, and the way to its elements. This mirrors product.slangh. */
#ifndef VLY_OPS_MATMUL_HOPPER_WORK_H
#define VLY_OPS_MATMUL_HOPPER_WORK_H

#include "ops/matmul/hopper/machine.h"

#define OWN_CONSTANT(index) CONSTANT(VLY_CONSTANT_OWN + (index))

/* How far into each of the four tensors something lies, in elements. */
typedef struct offsets {
    uint32_t in[VLY_PRODUCT_TENSORS];
} offsets;

typedef struct work {
    const ptx_buffers *buffers;
    const ptx_arguments *arguments;
    /* These are constant by the time that the driver compiles. */
    uint32_t axes[VLY_PRODUCT_INDICES];
    bool runs_along_terms[2];
    uint32_t threads;

    uint32_t corner[2]; /* the tile's first row and column */
    offsets origin;     /* of its matrices */
    uint32_t first_term, end_term;
} work;

DEVICE uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

DEVICE uint32_t param(const work *w, uint32_t index) {
    return w->arguments->words[VLY_ARG_PARAMS + index];
}

DEVICE uint32_t count_of(const work *w, uint32_t index) {
    return param(w, index * VLY_PRODUCT_INDEX_WORDS);
}

DEVICE uint64_t address_of(const work *w, uint32_t tensor, uint32_t offset, uint32_t element_bytes) {
    return w->buffers->addresses[tensor] + (uint64_t)offset * element_bytes;
}

/* By the divisor at that param. See divisor.slangh. */
DEVICE uint32_t quotient_of(const work *w, uint32_t number, uint32_t at) {
    return ((uint32_t)((uint64_t)number * param(w, at + 1) >> 32) + number) >> param(w, at + 2);
}

DEVICE offsets offsets_of(const work *w, uint32_t index, uint32_t position) {
    offsets found = {{0}};
    UNROLL for (uint32_t axis = 0; axis < VLY_PRODUCT_MAX_AXES; axis++) {
        uint32_t at = index * VLY_PRODUCT_INDEX_WORDS + 1 + axis * VLY_PRODUCT_AXIS_WORDS;
        uint32_t size_at = at + VLY_PRODUCT_TENSORS;
        uint32_t outer = 0, coordinate = position;
        if (axis + 1 < VLY_PRODUCT_MAX_AXES && axis + 1 < w->axes[index]) {
            outer = quotient_of(w, position, size_at);
            coordinate -= outer * param(w, size_at);
        }
        UNROLL for (uint32_t tensor = 0; tensor < VLY_PRODUCT_TENSORS; tensor++) {
            found.in[tensor] += coordinate * param(w, at + tensor);
        }
        position = outer;
    }
    return found;
}

/* Past the end, the last position stands in. What comes of it is never stored. */
DEVICE offsets clamped_offsets_of(const work *w, uint32_t index, uint32_t position) {
    return offsets_of(w, index, least(position, count_of(w, index) - 1));
}

/* Groups that run together take a block of tiles, and so find each other's loads in the cache. */
DEVICE void find_tile(work *w, uint32_t group) {
    enum { BAND_TILES = 8 };
    uint32_t rows = w->threads / LANES * WAVE_ROWS;
    uint32_t down = (count_of(w, VLY_PRODUCT_ROWS) - 1) / rows + 1;
    uint32_t across = (count_of(w, VLY_PRODUCT_COLUMNS) - 1) / COLUMNS + 1;
    uint32_t matrix = group / (down * across), slice = matrix / count_of(w, VLY_PRODUCT_BATCH);
    uint32_t rest = group - matrix * down * across;
    uint32_t top = rest / across / BAND_TILES * BAND_TILES, height = least(BAND_TILES, down - top);
    rest -= top * across;

    w->corner[VLY_PRODUCT_ROWS] = (top + rest % height) * rows;
    w->corner[VLY_PRODUCT_COLUMNS] = rest / height * COLUMNS;
    w->origin = offsets_of(w, VLY_PRODUCT_BATCH, matrix - slice * count_of(w, VLY_PRODUCT_BATCH));
    w->origin.in[VLY_PRODUCT_OUTPUT] += slice * param(w, VLY_PRODUCT_SLICE_STRIDE);
    UNROLL for (uint32_t tensor = 0; tensor < VLY_PRODUCT_TENSORS; tensor++) {
        w->origin.in[tensor] +=
            w->arguments->words[VLY_ARG_RECORDS + tensor * VLY_RECORD_WORDS + VLY_RECORD_FIRST];
    }
    w->first_term = slice * param(w, VLY_PRODUCT_SLICE_TERMS);
    w->end_term = least(w->first_term + param(w, VLY_PRODUCT_SLICE_TERMS), count_of(w, VLY_PRODUCT_TERMS));
}

DEVICE work work_of(const ptx_buffers *buffers, const ptx_arguments *arguments, uint32_t group) {
    work w = {buffers,
              arguments,
              {OWN_CONSTANT(VLY_PRODUCT_AXES + VLY_PRODUCT_ROWS),
               OWN_CONSTANT(VLY_PRODUCT_AXES + VLY_PRODUCT_COLUMNS),
               OWN_CONSTANT(VLY_PRODUCT_AXES + VLY_PRODUCT_TERMS), VLY_PRODUCT_MAX_AXES},
              {OWN_CONSTANT(VLY_PRODUCT_ALONG_TERMS + VLY_PRODUCT_A) != 0,
               OWN_CONSTANT(VLY_PRODUCT_ALONG_TERMS + VLY_PRODUCT_B) != 0},
              OWN_CONSTANT(VLY_PRODUCT_THREADS)};
    find_tile(&w, group);
    return w;
}

/* The offset in A or B of a line of the tile, or of the vector of `length` lines that starts there. */
DEVICE uint32_t line_offset(const work *w, uint32_t side, uint32_t line, uint32_t length) {
    uint32_t last = (count_of(w, side) - 1) & ~(length - 1);
    return w->origin.in[side] + offsets_of(w, side, least(w->corner[side] + line, last)).in[side];
}

/* What the offsets of a step's vectors count from. No stride of A or B wraps. */
DEVICE uint64_t step_address(const work *w, uint32_t side, uint32_t first_term) {
    return address_of(w, side, offsets_of(w, VLY_PRODUCT_TERMS, first_term).in[side], 2);
}

/* Whether the term that lies `distance` past another is one of this group's. */
DEVICE bool has_term(const work *w, uint32_t term, uint32_t distance) {
    return (int32_t)distance < (int32_t)(w->end_term - term);
}

/* Within a step, which lies in one axis of the terms. */
DEVICE uint32_t term_stride(const work *w, uint32_t side) {
    return param(w, VLY_PRODUCT_TERMS * VLY_PRODUCT_INDEX_WORDS + 1 + side);
}

#endif
