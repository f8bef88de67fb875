#include "ops/core/work.h"

#include <math.h>

#include "ops/attention/attention.h"

static double count_of(const vly_op *op, const char *name) {
    return vly_tensor_count(vly_op_tensor(op, name));
}

static double matrix_products(const vly_op *op) {
    const vly_tensor *a = vly_op_tensor(op, "ATensor"), *out = vly_op_tensor(op, "OutputTensor");
    double terms = (double)a->sizes[a->rank - 2] * a->sizes[a->rank - 1] / out->sizes[out->rank - 2];
    return vly_tensor_count(out) * terms;
}

/* A filter's outermost axis is the channels of the output; backward, of the input. */
static double convolution_products(const vly_op *op) {
    const vly_tensor *filter = vly_op_tensor(op, "FilterTensor");
    bool is_backward = vly_op_has(op, "Direction") && vly_op_choice(op, "Direction") == VLY_CONVOLVE_BACKWARD;
    return count_of(op, is_backward ? "InputTensor" : "OutputTensor") * vly_tensor_count(filter) /
           filter->sizes[0];
}

/* Each step of each sequence meets every weight. */
static double recurrent_products(const vly_op *op) {
    const vly_tensor *input = vly_op_tensor(op, "InputTensor");
    return count_of(op, "InputTensor") / input->sizes[input->rank - 1] *
           (count_of(op, "WeightTensor") + count_of(op, "RecurrenceTensor"));
}

/* Each query meets every key, and every value, whatever a mask hides. */
static double attention_products(const vly_op *op) {
    vly_attention a = vly_attention_of(op);
    const uint32_t *queries = a.heads[VLY_QUERY].view.sizes, *values = a.heads[VLY_VALUE].view.sizes;
    return (double)vly_size_product(queries, 3) * (double)a.all_keys * ((double)queries[3] + values[3]);
}

/* By a part of the operator's name. A product and its sum are two operations. */
static const struct {
    const char *name;
    double (*products)(const vly_op *op);
} multipliers[] = {
    {"GEMM", matrix_products},
    {"MATRIX_MULTIPLY", matrix_products},
    {"CONVOLUTION", convolution_products},
    {"RNN", recurrent_products},
    {"GRU", recurrent_products},
    {"LSTM", recurrent_products},
    {"ATTENTION", attention_products},
};

/* These read no more of an input than they write. */
static bool picks_elements(const char *name) {
    return strstr(name, "GATHER") || (strstr(name, "SLICE") && !strstr(name, "GRAD"));
}

vly_work vly_op_work(const vly_op *op) {
    vly_work work = {0};
    const char *name = op->row->name;
    double most = picks_elements(name) ? count_of(op, "OutputTensor") : HUGE_VAL;
    for (size_t i = 0; i < op->tensors.count; i++) {
        const vly_tensor *tensor = op->tensors.items[i];
        /* A broadcast tensor has more elements than its storage. */
        double elements = fmin(fmin(vly_tensor_count(tensor), (double)tensor->last + 1), most);
        work.bytes += elements * vly_dtypes[tensor->type].width / 8;
    }
    for (size_t i = 0; i < VLY_COUNTOF(multipliers); i++) {
        if (strstr(name, multipliers[i].name))
            work.operations = 2 * multipliers[i].products(op);
    }
    if (vly_slice_starts_with(vly_slice_of(name), "ELEMENT_WISE_") && !strstr(name, "IDENTITY"))
        work.operations = vly_tensor_count(op->tensors.items[op->tensors.count - 1]);
    if (vly_streq(name, "REDUCE") || strstr(name, "ARGM") || strstr(name, "CUMULATIVE"))
        work.operations = count_of(op, "InputTensor");
    return work;
}
