/* A convolution as a product of the filter with the input's windows. These are never laid out one by one: the
 * input is copied once, with its padding and with its channels last, and the product's indices walk through
 * it. */
#include "ops/convolution/convolution.h"
#include "ops/matmul/packing.h"

/* Copies that are mostly padding cost more than tiles gain. */
enum { MOST_GROWTH = 16 };

/* One spatial axis, as if going forward. */
typedef struct window_axis {
    vly_packing_axis input;
    uint32_t stride, dilation;
} window_axis;

/* Going backward is going forward, with the filter turned round, over an input with zeros between its
 * elements. */
static window_axis window_axis_of(const vly_op *op, uint32_t axis) {
    const vly_tensor *input = vly_op_tensor(op, "InputTensor");
    uint32_t i = axis - VLY_CONVOLUTION_FIRST_SPATIAL,
             outputs = vly_op_tensor(op, "OutputTensor")->sizes[axis];
    uint32_t stride = vly_op_uints(op, "Strides")[i], dilation = vly_op_uints(op, "Dilations")[i];
    uint32_t reach = (vly_op_tensor(op, "FilterTensor")->sizes[axis] - 1) * dilation;
    uint32_t start = vly_op_uints(op, "StartPadding")[i];
    vly_packing_axis padded = {(outputs - 1) * stride + reach + 1, input->sizes[axis], input->strides[axis],
                               start, 1};
    if (!vly_convolution_is_backward(op))
        return (window_axis){padded, stride, dilation};
    padded.size = (uint32_t)VLY_MIN((uint64_t)outputs + reach, UINT32_MAX);
    padded.before = reach - start;
    padded.spacing = stride;
    return (window_axis){padded, 1, dilation};
}

/* The filter by group, output channel and input channel, and the channels of one group. */
typedef struct channels {
    uint32_t groups, outputs, inputs;
    uint32_t group_stride, output_stride, input_stride;
} channels;

static channels channels_of(const vly_op *op, const vly_tensor *filter) {
    uint32_t groups = vly_op_uint(op, "GroupCount"), share = filter->sizes[0] / groups;
    const uint32_t *strides = filter->strides;
    if (vly_convolution_is_backward(op))
        return (channels){groups, filter->sizes[1], share, share * strides[0], strides[1], strides[0]};
    return (channels){groups, share, filter->sizes[1], share * strides[0], strides[0], strides[1]};
}

/* A factor, and the copy that stands in for it if it is packed. */
typedef struct factor {
    bool is_packed;
    vly_packing packing;
} factor;

static uint32_t add_axis(factor *f, vly_packing_axis axis) {
    return f->is_packed ? vly_packing_add_axis(&f->packing, axis) : axis.source_stride;
}

/* Where each window is one position of the input, that is a matrix already. */
static bool is_pointwise(const vly_op *op, const vly_tensor *filter) {
    bool is = true;
    for (uint32_t axis = VLY_CONVOLUTION_FIRST_SPATIAL; axis < filter->rank; axis++) {
        vly_packing_axis input = window_axis_of(op, axis).input;
        is &= filter->sizes[axis] == 1 && !input.before && input.spacing == 1 &&
              input.size <= input.source_size;
    }
    return is;
}

static void add_indices(const vly_op *op, vly_product *p, factor *filter, factor *input) {
    const vly_tensor *weights = filter->packing.source, *in = input->packing.source;
    const vly_tensor *out = &p->tensors[VLY_PRODUCT_OUTPUT];
    channels c = channels_of(op, weights);
    vly_product_axis terms = {c.inputs, {c.input_stride, in->strides[1]}};
    if (input->is_packed)
        terms = (vly_product_axis){(uint32_t)vly_packing_count(&input->packing), {1, 1}};
    vly_product_add_axis(p, VLY_PRODUCT_TERMS, terms);
    for (uint32_t axis = in->rank; axis-- > VLY_CONVOLUTION_FIRST_SPATIAL;) {
        window_axis w = window_axis_of(op, axis);
        uint32_t tap = add_axis(filter, vly_plain_axis(weights->sizes[axis], weights->strides[axis]));
        uint32_t step = add_axis(input, w.input);
        vly_product_add_axis(p, VLY_PRODUCT_TERMS,
                             (vly_product_axis){weights->sizes[axis], {tap, step * w.dilation}});
        vly_product_add_axis(
            p, VLY_PRODUCT_COLUMNS,
            (vly_product_axis){out->sizes[axis], {0, step * w.stride, 0, out->strides[axis]}});
    }
    uint32_t image = add_axis(input, vly_plain_axis(in->sizes[0], in->strides[0]));
    vly_product_add_axis(p, VLY_PRODUCT_COLUMNS,
                         (vly_product_axis){in->sizes[0], {0, image, 0, out->strides[0]}});

    uint32_t bias = p->tensors[VLY_PRODUCT_ADDEND].strides[1];
    uint32_t row = add_axis(filter, vly_plain_axis(c.outputs, c.output_stride));
    vly_product_add_axis(p, VLY_PRODUCT_ROWS, (vly_product_axis){c.outputs, {row, 0, bias, out->strides[1]}});
    vly_product_axis group = {c.groups,
                              {add_axis(filter, vly_plain_axis(c.groups, c.group_stride)),
                               add_axis(input, vly_plain_axis(c.groups, c.inputs * in->strides[1])),
                               c.outputs * bias, c.outputs * out->strides[1]}};
    vly_product_add_axis(p, VLY_PRODUCT_BATCH, group);
}

static bool copies_fit(vly_lowering *lowering, const factor *filter, const factor *input,
                       const vly_tensor *output) {
    uint64_t count = vly_packing_count(&input->packing);
    uint64_t given = (uint64_t)vly_tensor_count(input->packing.source) + vly_tensor_count(output);
    return !input->is_packed ||
           (count <= MOST_GROWTH * given && vly_temporary_fits(lowering, input->packing.type, count) &&
            vly_temporary_fits(lowering, filter->packing.type, vly_packing_count(&filter->packing)));
}

vly_status vly_convolve_as_product(vly_lowering *lowering, const vly_op *op, bool *is_done) {
    const vly_tensor *given = vly_op_tensor(op, "InputTensor"), *output = vly_op_tensor(op, "OutputTensor");
    vly_tensor weights = vly_convolution_filter(op, vly_convolution_is_backward(op));
    vly_product product = {{weights, *given, *vly_op_tensor(op, "BiasTensor"), *output},
                           .alpha = 1,
                           .beta = 1,
                           .activation = vly_op_fused_activation(op)};
    channels c = channels_of(op, &weights);
    vly_dtype type = vly_product_factor_type(lowering, given->type);
    bool is_packed = !is_pointwise(op, &weights);
    factor filter = {is_packed, {&weights, type, c.inputs, c.input_stride}};
    factor input = {is_packed, {given, type, c.inputs, given->strides[1]}};
    add_indices(op, &product, &filter, &input);
    *is_done = vly_product_suits(lowering, &product) && copies_fit(lowering, &filter, &input, output);
    if (!*is_done)
        return VLY_OK;
    if (is_packed) {
        VLY_TRY(vly_lower_packing(lowering, &filter.packing, &product.tensors[VLY_PRODUCT_A]));
        VLY_TRY(vly_lower_packing(lowering, &input.packing, &product.tensors[VLY_PRODUCT_B]));
    }
    return vly_lower_product(lowering, &product);
}
