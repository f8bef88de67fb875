/* Picks the kernel and the tiling that should take least time. */
#ifndef VLY_OPS_MATMUL_TILE_CHOICE_H
#define VLY_OPS_MATMUL_TILE_CHOICE_H

#include "ops/matmul/tiling.h"

/* No thread loops over more. Lavapipe ends a thread's loops after 65,535 turns. */
enum { VLY_MAX_SLICE_TERMS = 16384 };
/* Up to here, rows are too few for tiles. */
enum { VLY_FEW_ROWS = 4 };

/* The square FLOAT16 matrices that a device multiplies with float sums. The size is 16, 8, or 0 for none. */
typedef struct vly_fragments {
    uint32_t size, wave_size;
} vly_fragments;

vly_fragments vly_fragments_of(const vly_target *target);
bool vly_takes_panels(const vly_device_info *info);

/* Whether the device runs a tiled kernel for factors of this type. */
bool vly_has_tiles(vly_lowering *lowering, vly_dtype type);
/* For factors of such a type. */
vly_tiling vly_choose_tiles(vly_lowering *lowering, const vly_product *product);
/* For few rows. Its kernel is NULL if the device cannot run it. */
vly_tiling vly_choose_vectors(vly_lowering *lowering, const vly_product *product);

/* Whether B's elements lie closer together along the terms than along the columns. */
bool vly_b_lies_along_terms(const vly_product *product);

#endif
