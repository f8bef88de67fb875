/* How a product is cut up for a kernel, and what follows from that. */
#ifndef VLY_OPS_MATMUL_TILING_H
#define VLY_OPS_MATMUL_TILING_H

#include "ops/matmul/product.h"

typedef struct vly_tiling {
    const vly_kernel *kernel;
    uint32_t tile[2], part[2]; /* rows and columns */
    uint32_t depth, threads;
    uint32_t wave_size;
    /* Where the terms are more, groups sum slices of them, and a second kernel adds those. */
    uint32_t slice_terms;
    bool reads_panels; /* see panels.slangh */
} vly_tiling;

/* For the kernel that makes the panels which a tiling reads. */
vly_tiling vly_dealing_for(const vly_tiling *tiling);
uint32_t vly_panel_rows(const vly_tiling *tiling, const vly_product *product);
uint64_t vly_panel_elements(const vly_tiling *tiling, const vly_product *product);

/* Without the product itself. */
vly_op_launch vly_tiling_launch(const vly_tiling *tiling);
/* Whether its kernel leaves bare sums, for product_total. */
bool vly_tiling_needs_total(const vly_tiling *tiling, const vly_product *product);
/* For one slice. */
uint64_t vly_tiling_groups(const vly_tiling *tiling, const vly_product *product);

#endif
