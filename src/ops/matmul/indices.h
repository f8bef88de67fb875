/* Counting, rearranging and passing on the indices of a product. */
#ifndef VLY_OPS_MATMUL_INDICES_H
#define VLY_OPS_MATMUL_INDICES_H

#include "ops/matmul/product.h"

uint64_t vly_product_count(const vly_product *product, uint32_t index);
uint64_t vly_product_results(const vly_product *product);
/* Whether no step of so many terms crosses from one of their axes to the next. */
bool vly_product_has_even_steps(const vly_product *product, uint32_t depth);

/* Moves axes of the batch that share one factor into the other's lines, which makes fewer, larger matrices.
 */
void vly_product_fold_batch(vly_product *product);
/* Swaps A with B, and so the rows with the columns. */
void vly_product_transpose(vly_product *product);

/* Whether, along the index, the tensor consists of aligned vectors of `length` elements. */
bool vly_product_has_vectors(const vly_product *product, uint32_t tensor, uint32_t index, uint32_t length);
/* The step in a tensor between the first two positions of an index; UINT32_MAX if it has only one. */
uint32_t vly_product_step(const vly_product *product, uint32_t tensor, uint32_t index);

/* Sets all that product.slangh reads, but the sizes of tiles and slices. The product must outlive the launch.
 */
void vly_product_describe(const vly_product *product, vly_op_launch *launch);
/* Sets the params of a divisor, for take_remainder. */
void vly_launch_set_divisor(vly_op_launch *launch, uint32_t at, uint32_t divisor);

#endif
