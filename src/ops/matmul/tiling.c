#include "ops/matmul/tiling.h"

#include "ops/matmul/hopper.h"
#include "ops/matmul/indices.h"
#include "ops/reduce/rows.h"

extern const vly_kernel vly_kernel_product_panels16, vly_kernel_product_dealing16,
    vly_kernel_product_dealing8;

vly_op_launch vly_tiling_launch(const vly_tiling *tiling) {
    vly_op_launch launch = {.kernel = tiling->kernel,
                            /* Along the terms, factors take the most shared memory. */
                            .constants = {[VLY_PRODUCT_ALONG_TERMS] = true,
                                          true,
                                          [VLY_PRODUCT_TILE] = tiling->tile[0],
                                          tiling->tile[1],
                                          [VLY_PRODUCT_PART] = tiling->part[0],
                                          tiling->part[1],
                                          [VLY_PRODUCT_DEPTH] = tiling->depth,
                                          [VLY_PRODUCT_THREADS] = tiling->threads},
                            .params = {[VLY_PRODUCT_SLICE_TERMS] = tiling->slice_terms},
                            .wave_size = tiling->wave_size};
    if (tiling->kernel == &vly_kernel_product_hopper)
        vly_hopper_describe(&launch);
    return launch;
}

bool vly_tiling_needs_total(const vly_tiling *tiling, const vly_product *product) {
    return vly_product_count(product, VLY_PRODUCT_TERMS) > tiling->slice_terms ||
           (tiling->kernel == &vly_kernel_product_hopper && !vly_hopper_finishes(product));
}

uint64_t vly_tiling_groups(const vly_tiling *tiling, const vly_product *product) {
    uint64_t groups = vly_product_count(product, VLY_PRODUCT_BATCH);
    for (uint32_t index = VLY_PRODUCT_ROWS; index <= VLY_PRODUCT_COLUMNS; index++)
        groups *= vly_parts_of((uint32_t)vly_product_count(product, index), tiling->tile[index]);
    return groups;
}

vly_tiling vly_dealing_for(const vly_tiling *tiling) {
    enum { WAVES = 4 };
    uint32_t fragment = tiling->kernel == &vly_kernel_product_panels16 ? 16 : 8;
    return (vly_tiling){fragment == 16 ? &vly_kernel_product_dealing16 : &vly_kernel_product_dealing8,
                        {WAVES * fragment, 1},
                        {fragment, 1},
                        tiling->depth,
                        WAVES * tiling->wave_size,
                        tiling->wave_size,
                        .slice_terms = tiling->depth};
}

uint32_t vly_panel_rows(const vly_tiling *tiling, const vly_product *product) {
    return (uint32_t)vly_round_up(vly_product_count(product, VLY_PRODUCT_ROWS), tiling->tile[0]);
}

uint64_t vly_panel_elements(const vly_tiling *tiling, const vly_product *product) {
    return vly_size_multiply(vly_product_count(product, VLY_PRODUCT_BATCH) * vly_panel_rows(tiling, product),
                             vly_round_up(vly_product_count(product, VLY_PRODUCT_TERMS), tiling->depth));
}
