#include "ops/matmul/indices.h"

/* Whether the axis carries on where the inner one ends, in every tensor. */
static bool continues(const vly_product_axis *inner, const vly_product_axis *outer) {
    bool does = (uint64_t)inner->size * outer->size <= UINT32_MAX;
    for (uint32_t tensor = 0; tensor < VLY_PRODUCT_TENSORS; tensor++)
        does &= outer->strides[tensor] == inner->strides[tensor] * inner->size;
    return does;
}

void vly_product_add_axis(vly_product *product, uint32_t index, vly_product_axis axis) {
    vly_product_index *to = &product->indices[index];
    if (to->count && continues(&to->axes[to->count - 1], &axis))
        to->axes[to->count - 1].size *= axis.size;
    else if (axis.size > 1)
        to->axes[to->count++] = axis;
}

vly_product vly_product_of_matrices(const vly_tensor *a, const vly_tensor *b, const vly_tensor *addend,
                                    const vly_tensor *output) {
    vly_product product = {{*a, *b, vly_tensor_is_present(addend) ? *addend : (vly_tensor){0}, *output},
                           .alpha = 1};
    const uint32_t *c = product.tensors[VLY_PRODUCT_ADDEND].strides, *out = output->strides;
    uint32_t across = output->rank - 1, down = across - 1;
    vly_product_add_axis(&product, VLY_PRODUCT_ROWS,
                         (vly_product_axis){output->sizes[down], {a->strides[down], 0, c[down], out[down]}});
    vly_product_add_axis(
        &product, VLY_PRODUCT_COLUMNS,
        (vly_product_axis){output->sizes[across], {0, b->strides[across], c[across], out[across]}});
    vly_product_add_axis(&product, VLY_PRODUCT_TERMS,
                         (vly_product_axis){a->sizes[across], {a->strides[across], b->strides[down]}});
    for (uint32_t i = down; i-- > 0;)
        vly_product_add_axis(
            &product, VLY_PRODUCT_BATCH,
            (vly_product_axis){output->sizes[i], {a->strides[i], b->strides[i], c[i], out[i]}});
    return product;
}

uint64_t vly_product_count(const vly_product *product, uint32_t index) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < product->indices[index].count; i++)
        count = vly_size_multiply(count, product->indices[index].axes[i].size);
    return count;
}

uint64_t vly_product_results(const vly_product *product) {
    uint64_t matrix = vly_size_multiply(vly_product_count(product, VLY_PRODUCT_ROWS),
                                        vly_product_count(product, VLY_PRODUCT_COLUMNS));
    return vly_size_multiply(matrix, vly_product_count(product, VLY_PRODUCT_BATCH));
}

bool vly_product_has_even_steps(const vly_product *product, uint32_t depth) {
    const vly_product_index *terms = &product->indices[VLY_PRODUCT_TERMS];
    return terms->count <= 1 || terms->axes[0].size % depth == 0;
}

void vly_product_fold_batch(vly_product *product) {
    vly_product_index batch = product->indices[VLY_PRODUCT_BATCH];
    product->indices[VLY_PRODUCT_BATCH].count = 0;
    for (uint32_t i = 0; i < batch.count; i++) {
        uint32_t index = !batch.axes[i].strides[VLY_PRODUCT_B]   ? VLY_PRODUCT_ROWS
                         : !batch.axes[i].strides[VLY_PRODUCT_A] ? VLY_PRODUCT_COLUMNS
                                                                 : VLY_PRODUCT_BATCH;
        bool has_room = product->indices[index].count < VLY_PRODUCT_MAX_AXES;
        vly_product_add_axis(product, has_room ? index : VLY_PRODUCT_BATCH, batch.axes[i]);
    }
}

void vly_product_transpose(vly_product *product) {
    vly_product old = *product;
    for (uint32_t side = VLY_PRODUCT_A; side <= VLY_PRODUCT_B; side++) {
        product->tensors[side] = old.tensors[1 - side];
        product->indices[side] = old.indices[1 - side];
    }
    for (uint32_t index = 0; index < VLY_PRODUCT_INDICES; index++) {
        for (uint32_t i = 0; i < product->indices[index].count; i++) {
            uint32_t *strides = product->indices[index].axes[i].strides, of_a = strides[VLY_PRODUCT_A];
            strides[VLY_PRODUCT_A] = strides[VLY_PRODUCT_B];
            strides[VLY_PRODUCT_B] = of_a;
        }
    }
}

bool vly_product_has_vectors(const vly_product *product, uint32_t tensor, uint32_t index, uint32_t length) {
    bool has = product->tensors[tensor].first % length == 0;
    for (uint32_t other = 0; other < VLY_PRODUCT_INDICES; other++) {
        const vly_product_index *walk = &product->indices[other];
        uint32_t i = 0, run = 1;
        while (other == index && i < walk->count && walk->axes[i].strides[tensor] == run)
            run *= walk->axes[i++].size;
        has &= other != index || run % length == 0;
        /* A stride that wraps, to step backwards, would not survive being counted in vectors. */
        for (; i < walk->count; i++)
            has &= walk->axes[i].strides[tensor] % length == 0 && walk->axes[i].strides[tensor] <= INT32_MAX;
    }
    return has;
}

uint32_t vly_product_step(const vly_product *product, uint32_t tensor, uint32_t index) {
    return product->indices[index].count ? product->indices[index].axes[0].strides[tensor] : UINT32_MAX;
}

void vly_launch_set_divisor(vly_op_launch *launch, uint32_t at, uint32_t divisor) {
    uint32_t shift = 0;
    while (UINT64_C(1) << shift < divisor)
        shift++;
    uint64_t factor = (((UINT64_C(1) << shift) - divisor) << 32) / divisor + 1;
    vly_launch_set(launch, at, (const uint32_t[]){divisor, (uint32_t)factor, shift}, VLY_DIVISOR_WORDS);
}

static void describe_index(const vly_product *product, uint32_t index, vly_op_launch *launch) {
    const vly_product_index *walk = &product->indices[index];
    uint32_t at = index * VLY_PRODUCT_INDEX_WORDS;
    launch->params[at++] = (uint32_t)vly_product_count(product, index);
    for (uint32_t i = 0; i < VLY_PRODUCT_MAX_AXES; i++, at += VLY_PRODUCT_AXIS_WORDS) {
        vly_product_axis axis = i < walk->count ? walk->axes[i] : (vly_product_axis){1};
        vly_launch_set(launch, at, axis.strides, VLY_PRODUCT_TENSORS);
        if (i + 1 < VLY_PRODUCT_MAX_AXES)
            vly_launch_set_divisor(launch, at + VLY_PRODUCT_TENSORS, axis.size);
    }
    if (index != VLY_PRODUCT_BATCH)
        launch->constants[VLY_PRODUCT_AXES + index] = VLY_MAX(walk->count, 1);
}

void vly_product_describe(const vly_product *product, vly_op_launch *launch) {
    for (uint32_t slot = 0; slot <= VLY_PRODUCT_OUTPUT_128; slot++)
        launch->tensors[slot] = &product->tensors[VLY_MIN(slot, VLY_PRODUCT_OUTPUT)];
    for (uint32_t index = 0; index < VLY_PRODUCT_INDICES; index++)
        describe_index(product, index, launch);
    launch->constants[VLY_PRODUCT_STORES_VECTORS] =
        vly_product_has_vectors(product, VLY_PRODUCT_OUTPUT, VLY_PRODUCT_COLUMNS, 4);
    launch->params[VLY_PRODUCT_ALPHA] = vly_float_param(product->alpha);
    launch->params[VLY_PRODUCT_BETA] = vly_float_param(product->beta);
    launch->activation = product->activation;
    launch->stays_in_bounds = true;
}
