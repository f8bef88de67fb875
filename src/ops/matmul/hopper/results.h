/* A wave's sums leave through shared memory, eight rows at a time, so that it can store whole rows. */
#ifndef VLY_OPS_MATMUL_HOPPER_RESULTS_H
#define VLY_OPS_MATMUL_HOPPER_RESULTS_H

#include "ops/matmul/hopper/work.h"

/* The spare floats put the rows of neighbouring quads in different banks. */
enum { ROUND_ROWS = LANES / 4, ROW_BYTES = (COLUMNS + 8) * 4 };

/* The four columns that a lane finishes in each row. */
typedef struct lane_columns {
    bool is_vector;
    uint32_t first, gap; /* in the tile */
    offsets at[4];
} lane_columns;

DEVICE lane_columns lane_columns_of(const work *w) {
    bool is_vector = OWN_CONSTANT(VLY_PRODUCT_STORES_VECTORS) != 0;
    lane_columns c = {is_vector, thread_index() % LANES * (is_vector ? 4 : 1), is_vector ? 1U : LANES};
    UNROLL for (uint32_t i = 0; i < 4; i++) {
        c.at[i] =
            clamped_offsets_of(w, VLY_PRODUCT_COLUMNS, w->corner[VLY_PRODUCT_COLUMNS] + c.first + i * c.gap);
    }
    return c;
}

DEVICE bool has_addend(void) {
    return CONSTANT(VLY_CONSTANT_TENSORS + VLY_PRODUCT_ADDEND) != 0;
}

/* An addend is FLOAT16, like the factors. */
DEVICE void load_addends(const work *w, const lane_columns *c, uint32_t row, float addends[4]) {
    uint32_t start = w->origin.in[VLY_PRODUCT_ADDEND] +
                     clamped_offsets_of(w, VLY_PRODUCT_ROWS, row).in[VLY_PRODUCT_ADDEND];
    UNROLL for (uint32_t i = 0; i < 4; i++) {
        uint64_t address = address_of(w, VLY_PRODUCT_ADDEND, start + c->at[i].in[VLY_PRODUCT_ADDEND], 2);
        addends[i] = has_addend() ? load_half(address) : 0;
    }
}

DEVICE float float_param(const work *w, uint32_t index) {
    uint32_t bits = param(w, index);
    float value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

/* The host leaves any other activation to product_total. */
DEVICE float result_of(const work *w, float sum, float addend) {
    float result = float_param(w, VLY_PRODUCT_ALPHA) * sum;
    if (has_addend())
        result += float_param(w, VLY_PRODUCT_BETA) * addend;
    return CONSTANT(VLY_CONSTANT_ACTIVATION) == VLY_ACTIVATE_RELU && result < 0 ? 0 : result;
}

DEVICE void store_results(const work *w, const lane_columns *c, uint32_t row, const float results[4]) {
    uint32_t bytes = (CONSTANT(VLY_CONSTANT_TENSORS + VLY_PRODUCT_OUTPUT) >> VLY_WIDTH_SHIFT) / 8;
    uint32_t start =
        w->origin.in[VLY_PRODUCT_OUTPUT] + offsets_of(w, VLY_PRODUCT_ROWS, row).in[VLY_PRODUCT_OUTPUT];
    UNROLL for (uint32_t i = 0; i < 4; i++) {
        uint32_t column = w->corner[VLY_PRODUCT_COLUMNS] + c->first + i * c->gap;
        uint64_t address = address_of(w, VLY_PRODUCT_OUTPUT, start + c->at[i].in[VLY_PRODUCT_OUTPUT], bytes);
        if (row >= count_of(w, VLY_PRODUCT_ROWS) || column >= count_of(w, VLY_PRODUCT_COLUMNS) ||
            (c->is_vector && i > 0))
            continue;
        if (c->is_vector && bytes == 2)
            store_two_words(address, pack_halves(results[0], results[1]),
                            pack_halves(results[2], results[3]));
        else if (c->is_vector)
            store_four_floats(address, results);
        else if (bytes == 2)
            store_half(address, pack_halves(results[i], 0));
        else
            store_float(address, results[i]);
    }
}

DEVICE void finish_row(const work *w, const lane_columns *c, uint32_t row, uint32_t row_address,
                       const float addends[4]) {
    float values[4] = {0};
    if (c->is_vector)
        load_four_shared_floats(values, row_address + c->first * 4);
    UNROLL for (uint32_t i = 0; i < 4; i++) {
        if (!c->is_vector)
            values[i] = load_shared_float(row_address + (c->first + i * c->gap) * 4);
        values[i] = result_of(w, values[i], addends[i]);
    }
    store_results(w, c, row, values);
}

/* One of a thread's rows, which is picked by constant indices to keep the sums in registers. */
DEVICE void share_row(const sums s[2], uint32_t row, uint32_t wave_address) {
    uint32_t lane = thread_index() % LANES, start = wave_address + lane / 4 * ROW_BYTES + lane % 4 * 8;
    UNROLL for (uint32_t r = 0; r < THREAD_ROWS; r++) {
        if (r != row)
            continue;
        UNROLL for (uint32_t i = 0; i < COLUMNS / 8; i++) {
            const float *pair = &s[r / 2].values[4 * i + r % 2 * 2];
            share_two_floats(start + i * 8 * 4, pair[0], pair[1]);
        }
    }
}

/* Every wave must be done with the room. */
DEVICE void finish(const work *w, const sums s[2]) {
    uint32_t wave = thread_index() / LANES, wave_address = room_address() + wave * ROUND_ROWS * ROW_BYTES;
    lane_columns columns = lane_columns_of(w);
    LOOP for (uint32_t round = 0; round < THREAD_ROWS; round++) {
        uint32_t first_row = w->corner[VLY_PRODUCT_ROWS] + wave * WAVE_ROWS + round;
        float addends[ROUND_ROWS][4];
        UNROLL for (uint32_t i = 0; i < ROUND_ROWS; i++) {
            load_addends(w, &columns, first_row + i * THREAD_ROWS, addends[i]);
        }
        share_row(s, round, wave_address);
        wave_barrier();
        UNROLL for (uint32_t i = 0; i < ROUND_ROWS; i++) {
            finish_row(w, &columns, first_row + i * THREAD_ROWS, wave_address + i * ROW_BYTES, addends[i]);
        }
        wave_barrier();
    }
}

#endif
