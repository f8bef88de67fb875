/* What the tuned kernels of products are given. Both C and Slang include this. */
#ifndef VLY_OPS_MATMUL_PRODUCT_PARAMS_H
#define VLY_OPS_MATMUL_PRODUCT_PARAMS_H

/* The tensors, by slot. The output is bound once more for each width that it may be written in. */
#define VLY_PRODUCT_A 0
#define VLY_PRODUCT_B 1
#define VLY_PRODUCT_ADDEND 2
#define VLY_PRODUCT_OUTPUT 3
#define VLY_PRODUCT_TENSORS 4
#define VLY_PRODUCT_OUTPUT_16 4
#define VLY_PRODUCT_OUTPUT_64 5
#define VLY_PRODUCT_OUTPUT_128 6
#define VLY_PRODUCT_SLOT_COUNT 7
#define VLY_PRODUCT_PANELS VLY_PRODUCT_SLOT_COUNT /* only for the kernels that make or read them */

/* The indices. The rows are A's lines, and the columns B's. */
#define VLY_PRODUCT_ROWS 0
#define VLY_PRODUCT_COLUMNS 1
#define VLY_PRODUCT_TERMS 2
#define VLY_PRODUCT_BATCH 3
#define VLY_PRODUCT_INDICES 4
#define VLY_PRODUCT_MAX_AXES 4

/* Constants. */
#define VLY_PRODUCT_AXES 0        /* of the rows, of the columns and of the terms */
#define VLY_PRODUCT_ALONG_TERMS 3 /* of A and of B: whether its vectors run along the terms */
#define VLY_PRODUCT_TILE 5        /* a group's rows and columns */
#define VLY_PRODUCT_PART 7        /* a wave's or a thread's */
#define VLY_PRODUCT_DEPTH 9       /* the terms of one step */
#define VLY_PRODUCT_THREADS 10
#define VLY_PRODUCT_STORES_VECTORS 11
#define VLY_PRODUCT_HAS_EVEN_STEPS 12 /* no step crosses from one axis of the terms to the next */
#define VLY_PRODUCT_CONSTANT_COUNT 13

/* Two more of product_hopper: the steps of B in shared memory, and 1 if a step may start before the last one
 * has ended, else 0. */
#define VLY_HOPPER_ROOM_STEPS VLY_PRODUCT_CONSTANT_COUNT
#define VLY_HOPPER_OVERLAP (VLY_PRODUCT_CONSTANT_COUNT + 1)

/* The columns of its tiles, the terms of a step, and those of a turn of its loop. */
#define VLY_HOPPER_COLUMNS 128
#define VLY_HOPPER_DEPTH 32
#define VLY_HOPPER_LOOP_TERMS 128

/* A divisor is three params: itself, and the factor and the shift that stand in for a division. */
#define VLY_DIVISOR_WORDS 3

/* Params. An index is its count, then its axes, innermost first. An axis is a stride for each tensor, then
 * its size as a divisor, which the last one lacks. */
#define VLY_PRODUCT_AXIS_WORDS (VLY_PRODUCT_TENSORS + VLY_DIVISOR_WORDS)
#define VLY_PRODUCT_INDEX_WORDS (1 + VLY_PRODUCT_MAX_AXES * VLY_PRODUCT_AXIS_WORDS - VLY_DIVISOR_WORDS)
#define VLY_PRODUCT_ALPHA (VLY_PRODUCT_INDICES * VLY_PRODUCT_INDEX_WORDS)
#define VLY_PRODUCT_BETA (VLY_PRODUCT_ALPHA + 1)
#define VLY_PRODUCT_SLICE_TERMS (VLY_PRODUCT_ALPHA + 2)
#define VLY_PRODUCT_SLICE_STRIDE (VLY_PRODUCT_ALPHA + 3) /* between the slices' partial sums */
#define VLY_PRODUCT_PANEL_ROWS (VLY_PRODUCT_ALPHA + 4)   /* of one matrix, with their padding */
#define VLY_PRODUCT_PARAM_COUNT (VLY_PRODUCT_ALPHA + 5)

/* The bytes that the tiled kernels load at once. */
#define VLY_PRODUCT_VECTOR_BYTES 16

/* Of product_pack. An axis is its size as a divisor, then these. */
#define VLY_PACK_MAX_AXES 7
#define VLY_PACK_STRIDE VLY_DIVISOR_WORDS
#define VLY_PACK_BEFORE (VLY_DIVISOR_WORDS + 1)
#define VLY_PACK_SPACING (VLY_DIVISOR_WORDS + 2)
#define VLY_PACK_SPAN (VLY_DIVISOR_WORDS + 3) /* from the first element to just past the last */
#define VLY_PACK_AXIS_WORDS (VLY_DIVISOR_WORDS + 4)
#define VLY_PACK_LINES (VLY_PACK_MAX_AXES * VLY_PACK_AXIS_WORDS) /* a divisor */
#define VLY_PACK_RUN (VLY_PACK_LINES + VLY_DIVISOR_WORDS)        /* a divisor */
#define VLY_PACK_LENGTH (VLY_PACK_RUN + VLY_DIVISOR_WORDS)
#define VLY_PACK_STEP (VLY_PACK_LENGTH + 1)
#define VLY_PACK_AXES (VLY_PACK_LENGTH + 2)
#define VLY_PACK_THREADS 256

#endif
