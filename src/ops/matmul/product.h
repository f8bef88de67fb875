/* A batch of products of matrices on tuned kernels, as GEMM, convolution and attention see it:
 *
 *   output[batch, row, column] = activation(alpha * sum(a[batch, row, term] * b[batch, column, term])
 *                                           + beta * addend[batch, row, column])
 *
 * Each index may count through several axes, which is how a convolution's windows become a matrix. */
#ifndef VLY_OPS_MATMUL_PRODUCT_H
#define VLY_OPS_MATMUL_PRODUCT_H

#include "ops/core/lower.h"
#include "ops/matmul/product_params.h"

typedef struct vly_product_axis {
    uint32_t size;
    uint32_t strides[VLY_PRODUCT_TENSORS]; /* 0 for a tensor that lacks the index */
} vly_product_axis;

typedef struct vly_product_index {
    uint32_t count;
    vly_product_axis axes[VLY_PRODUCT_MAX_AXES]; /* innermost first */
} vly_product_index;

typedef struct vly_product {
    /* Floats, of which only the storage and `first` count. A and B have one type. Every place that the
     * indices reach must be inside. */
    vly_tensor tensors[VLY_PRODUCT_TENSORS];
    /* If the terms have several axes, A and B must come from vly_lower_packing. */
    vly_product_index indices[VLY_PRODUCT_INDICES];
    float alpha, beta;
    vly_activation activation;
    vly_tensor *spare; /* optional: keeps a temporary for the next product to use again */
} vly_product;

/* a x b over the last two axes, with an alpha of 1. All have one rank, of at most 5; the addend may be
 * absent. */
vly_product vly_product_of_matrices(const vly_tensor *a, const vly_tensor *b, const vly_tensor *addend,
                                    const vly_tensor *output);
/* Adds an axis outside those that the index has. */
void vly_product_add_axis(vly_product *product, uint32_t index, vly_product_axis axis);

/* False without a device, and for work so small that the general kernels are as good. */
bool vly_is_worth_tuning(vly_lowering *lowering, uint64_t multiplications);
/* Whether the device can run it, and it is large enough to gain. Needs only the sizes, and A's type. Ask it
 * also while there is no target, since that is when a job asks for PTX. */
bool vly_product_suits(vly_lowering *lowering, const vly_product *product);
/* The type in which factors of this type are best packed. */
vly_dtype vly_product_factor_type(vly_lowering *lowering, vly_dtype type);
/* For a product that suits. */
vly_status vly_lower_product(vly_lowering *lowering, const vly_product *product);

#endif
