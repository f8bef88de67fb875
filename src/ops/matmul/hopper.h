/* When a product may take product_hopper, and what that kernel needs beyond the others. */
#ifndef VLY_OPS_MATMUL_HOPPER_H
#define VLY_OPS_MATMUL_HOPPER_H

#include "ops/matmul/product.h"

extern const vly_kernel vly_kernel_product_hopper;

/* Has the job ask for a device that takes PTX, if the product is large enough. Needs only the sizes, and A's
 * type. */
void vly_ask_for_hopper(vly_lowering *lowering, const vly_product *product);
/* For factors that consist of vectors. */
bool vly_hopper_suits(vly_lowering *lowering, const vly_product *product);
/* If not, it writes bare sums, and product_total finishes them. */
bool vly_hopper_finishes(const vly_product *product);
/* Completes a launch that has its count of threads. */
void vly_hopper_describe(vly_op_launch *launch);

#endif
