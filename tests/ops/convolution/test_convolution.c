#include "ops/harness/harness.h"

/* Forward goes from the fine grid to the coarse one, and backward the other way, with the same filter. */
typedef struct geometry {
    bool is_backward, is_flipped;
    uint32_t dimensions, groups;
    uint32_t strides[3], dilations[3], start[3], end[3], extra[3];
    shape fine, coarse, filter;
    const char *kernel; /* a tuned one that must run */
    bool is_packed, has_channels_last;
} geometry;

static void pick_axis(fixture *t, geometry *g, uint32_t i, uint32_t most_steps) {
    uint32_t taps = random_between(t, 1, 3), steps = random_between(t, 1, most_steps);
    g->strides[i] = random_between(t, 1, 3);
    g->dilations[i] = random_between(t, 1, 3);
    g->extra[i] = random_below(t, 3) ? 0 : random_between(t, 1, 2);
    uint32_t padded = (steps - 1) * g->strides[i] + (taps - 1) * g->dilations[i] + 1;
    padded += g->is_backward ? g->extra[i] : random_between(t, 0, g->strides[i] - 1);
    g->start[i] = random_between(t, 0, VLY_MIN(padded - 1, 3));
    g->end[i] = random_between(t, 0, VLY_MIN(padded - 1 - g->start[i], 3));
    g->fine.sizes[2 + i] = padded - g->start[i] - g->end[i];
    g->coarse.sizes[2 + i] = steps + (g->is_backward ? 0 : g->extra[i]);
    g->filter.sizes[2 + i] = taps;
}

static geometry pick_geometry(fixture *t, bool is_backward, uint32_t dimensions) {
    static const uint32_t most_steps[] = {0, 130, 9, 4};
    geometry g = {is_backward, random_below(t, 2), dimensions, random_between(t, 1, 3)};
    uint32_t batches = random_between(t, 1, 2), fine = random_between(t, 1, 3),
             coarse = random_between(t, 1, 3);
    g.fine = (shape){2 + dimensions, {batches, fine * g.groups}};
    g.coarse = (shape){2 + dimensions, {batches, coarse * g.groups}};
    g.filter = (shape){2 + dimensions, {coarse * g.groups, fine}};
    for (uint32_t i = 0; i < dimensions; i++)
        pick_axis(t, &g, i, most_steps[dimensions]);
    return g;
}

/* The fine element that a weight joins to a coarse one, if there is one. */
static bool find_fine(const geometry *g, const uint32_t *coarse, uint32_t weight, uint32_t *index) {
    uint32_t tap[VLY_MAX_RANK] = {0};
    shape_coordinates(g->filter, weight, tap);
    uint32_t group = coarse[1] / (g->coarse.sizes[1] / g->groups);
    uint32_t at[VLY_MAX_RANK] = {coarse[0], group * g->filter.sizes[1] + tap[1]};
    for (uint32_t i = 0, axis = 2; i < g->dimensions; i++, axis++) {
        int64_t k = g->is_flipped ? g->filter.sizes[axis] - 1 - tap[axis] : tap[axis];
        int64_t position = (int64_t)coarse[axis] * g->strides[i] + k * g->dilations[i] - g->start[i];
        bool is_extra = !g->is_backward && coarse[axis] + g->extra[i] >= g->coarse.sizes[axis];
        if (is_extra || position < 0 || position >= g->fine.sizes[axis])
            return false;
        at[axis] = (uint32_t)position;
    }
    *index = shape_index(g->fine, at);
    return true;
}

static void convolve(const geometry *g, const tensor *input, const tensor *filter, double *sums) {
    uint32_t weights = filter->count / g->filter.sizes[0];
    for (uint32_t coarse = 0; coarse < shape_count(g->coarse); coarse++) {
        uint32_t at[VLY_MAX_RANK] = {0}, fine;
        shape_coordinates(g->coarse, coarse, at);
        for (uint32_t w = at[1] * weights; w < (at[1] + 1) * weights; w++) {
            if (find_fine(g, at, w, &fine))
                sums[g->is_backward ? fine : coarse] +=
                    get(filter, w) * get(input, g->is_backward ? coarse : fine);
        }
    }
}

static void describe(op_case *c, const geometry *g) {
    case_field(c, "Mode: %s, Direction: %s, DimensionCount: %u, GroupCount: %u",
               g->is_flipped ? "CONVOLUTION" : "CROSS_CORRELATION", g->is_backward ? "BACKWARD" : "FORWARD",
               g->dimensions, g->groups);
    case_uints(c, "Strides", g->strides, g->dimensions);
    case_uints(c, "Dilations", g->dilations, g->dimensions);
    case_uints(c, "StartPadding", g->start, g->dimensions);
    case_uints(c, "EndPadding", g->end, g->dimensions);
    case_uints(c, "OutputPadding", g->extra, g->dimensions);
}

/* Sums of quarters are exact, so that one lost term shows however long the sum. */
static tensor *in_quarters(tensor *x) {
    for (uint32_t i = 0; i < x->count; i++)
        set(x, i, round(get(x, i) * 4) / 4);
    return x;
}

static tensor *laid_out(const geometry *g, tensor *x) {
    const uint32_t *sizes = x->shape.sizes;
    if (g->has_channels_last)
        restride(x, (const uint32_t[]){x->count / sizes[0], 1, sizes[3] * sizes[1], sizes[1]});
    return x;
}

static void run_convolution(fixture *t, geometry g, vly_dtype type, bool has_bias, const activation *fused) {
    op_case *c = case_begin(t, "CONVOLUTION");
    c->tuned_kernel = g.kernel;
    c->tunes_small_work = g.kernel != NULL;
    c->skips_general = g.kernel != NULL;
    c->is_packed = g.is_packed;
    tensor *input =
        in_quarters(laid_out(&g, case_input(c, "InputTensor", type, g.is_backward ? g.coarse : g.fine)));
    tensor *filter = in_quarters(case_input(c, "FilterTensor", type, g.filter));
    tensor *output = laid_out(&g, case_output(c, "OutputTensor", type, g.is_backward ? g.fine : g.coarse));
    shape per_channel = {output->shape.rank, {1, output->shape.sizes[1], 1, 1, 1}};
    tensor *bias = has_bias ? case_input(c, "BiasTensor", type, per_channel) : NULL;
    describe(c, &g);
    if (fused)
        case_field(c, "FusedActivation: %s", activation_desc(t, fused));
    double *sums = VLY_NEW(t->arena, double, output->count);
    convolve(&g, input, filter, sums);
    for (uint32_t i = 0; i < output->count; i++) {
        uint32_t at[VLY_MAX_RANK] = {0};
        shape_coordinates(output->shape, i, at);
        double result = sums[i] + (bias ? get(bias, at[1]) : 0);
        set(output, i, fused ? activate(fused, result) : result);
    }
    case_run(c);
}

TEST(convolution_goes_both_ways_in_one_to_three_dimensions) {
    for (uint32_t i = 0; i < 48; i++)
        run_convolution(t, pick_geometry(t, i % 2, 1 + i % 3), VLY_DT_FLOAT32, i % 5 != 0, NULL);
}

TEST(convolution_takes_halves_and_a_fused_activation) {
    activation f = pick_activation(t, 1);
    for (uint32_t i = 0; i < 6; i++)
        run_convolution(t, pick_geometry(t, i % 2, 1 + i % 3), VLY_DT_FLOAT16, true, &f);
}

TEST(convolution_slices_long_sums) {
    static const uint32_t channels_and_taps[][2] = {{1, 70001}, {7, 5000}, {20000, 2}};
    for (size_t i = 0; i < VLY_COUNTOF(channels_and_taps); i++) {
        uint32_t channels = channels_and_taps[i][0], taps = channels_and_taps[i][1];
        geometry g = {.dimensions = 1,
                      .groups = 1,
                      .strides = {1},
                      .dilations = {1},
                      .fine = SHAPE(1, channels, taps + 1),
                      .coarse = SHAPE(1, 1, 2),
                      .filter = SHAPE(1, channels, taps)};
        run_convolution(t, g, VLY_DT_FLOAT32, true, NULL);
    }
}

/* A square filter over packed images, with the padding that keeps their size at a stride of 1. */
static geometry layer(shape fine, uint32_t outputs, uint32_t groups, uint32_t taps, uint32_t stride,
                      const char *kernel) {
    const uint32_t *in = fine.sizes;
    uint32_t pad = taps / 2;
    return (geometry){.dimensions = 2,
                      .groups = groups,
                      .strides = {stride, stride},
                      .dilations = {1, 1},
                      .start = {pad, pad},
                      .end = {pad, pad},
                      .fine = fine,
                      .coarse = SHAPE(in[0], outputs, (in[2] - 1) / stride + 1, (in[3] - 1) / stride + 1),
                      .filter = SHAPE(outputs, in[1] / groups, taps, taps),
                      .kernel = kernel,
                      .is_packed = true};
}

/* Random geometry with enough channels for a product, or enough images for the direct kernel. */
static geometry widened(fixture *t, geometry g, uint32_t images, uint32_t fewest, uint32_t most) {
    g.fine.sizes[0] = g.coarse.sizes[0] = images;
    g.filter.sizes[0] = g.coarse.sizes[1] = random_between(t, fewest, most) * g.groups;
    g.filter.sizes[1] = random_between(t, fewest, most);
    g.fine.sizes[1] = g.filter.sizes[1] * g.groups;
    return g;
}

TEST(windows_become_a_product_both_ways) {
    activation f = pick_activation(t, 1);
    run_convolution(t, layer(SHAPE(2, 18, 7, 11), 24, 2, 3, 2, "product_pack"), VLY_DT_FLOAT16, true, &f);
    geometry backward = layer(SHAPE(2, 3, 9, 11), 10, 1, 3, 2, "product_pack");
    backward.is_backward = true;
    run_convolution(t, backward, VLY_DT_FLOAT32, true, NULL);
}

TEST(hopper_walks_the_windows) {
    require_hopper_kernel(t);
    for (uint32_t i = 0; i < (is_thorough() ? 4 : 1); i++) {
        geometry g = layer(SHAPE(2, 64, 7, 8), 24, 2, 3, 1 + i / 2, HOPPER_KERNEL);
        g.has_channels_last = i & 1;
        run_convolution(t, g, VLY_DT_FLOAT16, true, NULL);
    }
}

TEST(narrow_groups_are_convolved_directly) {
    run_convolution(t, layer(SHAPE(3, 14, 13, 17), 14, 7, 3, 1, "convolution_direct"), VLY_DT_FLOAT16, true,
                    NULL);
}

TEST(common_layers_work_in_either_layout) {
    if (!is_thorough())
        skip();
    const geometry layers[] = {layer(SHAPE(3, 40, 12, 12), 136, 1, 3, 1, "product_pack"),
                               layer(SHAPE(2, 3, 33, 31), 24, 1, 7, 2, "product_pack"),
                               layer(SHAPE(3, 48, 10, 12), 40, 2, 1, 1, NULL),
                               layer(SHAPE(3, 24, 14, 13), 20, 1, 1, 2, NULL),
                               layer(SHAPE(4, 24, 15, 15), 48, 24, 5, 2, "convolution_direct")};
    for (uint32_t i = 0; i < 4 * VLY_COUNTOF(layers); i++) {
        geometry g = layers[i / 4];
        g.has_channels_last = i & 1;
        run_convolution(t, g, i & 2 ? VLY_DT_FLOAT16 : VLY_DT_FLOAT32, i % 3, NULL);
    }
}

TEST(tuned_kernels_take_any_geometry) {
    if (!is_thorough())
        skip();
    for (uint32_t i = 0; i < 36; i++) {
        geometry g = pick_geometry(t, i % 4 == 1, 1 + i % 3);
        run_convolution(t, i % 4 ? widened(t, g, 3, 5, 40) : widened(t, g, 200, 1, 4),
                        random_below(t, 2) ? VLY_DT_FLOAT16 : VLY_DT_FLOAT32, i % 5 != 0, NULL);
    }
}

#define TENSORS(taps, width)                                                                                 \
    T(InputTensor, FLOAT32, 1, 2, 5)                                                                         \
    T(FilterTensor, FLOAT32, 2, 2, taps) T(OutputTensor, FLOAT32, 1, 2, width)
#define FIELDS(direction, stride, padding, groups)                                                           \
    "Mode: CONVOLUTION, DimensionCount: 1, Dilations: [1], EndPadding: [0], OutputPadding: [0], "            \
    "Direction: " #direction ", Strides: [" #stride "], StartPadding: [" #padding "], GroupCount: " #groups

TEST(wrong_descs_are_refused) {
    static const char *const cases[][2] = {
        {TENSORS(3, 4) FIELDS(FORWARD, 1, 0, 1), "OutputTensor.Sizes[2] is 4, but must be 3"},
        {TENSORS(3, 4) FIELDS(BACKWARD, 2, 1, 1), "OutputTensor.Sizes[2] is 4, but must be 10"},
        {TENSORS(3, 3) FIELDS(FORWARD, 0, 0, 1), "Strides must be at least 1"},
        {TENSORS(3, 3) FIELDS(FORWARD, 1, 0, 0), "GroupCount must be at least 1"},
        {TENSORS(3, 3) FIELDS(FORWARD, 1, 0, 3), "must divide InputTensor.Sizes[1]"},
        {TENSORS(3, 3) FIELDS(FORWARD, 1, 0, 2), "FilterTensor.Sizes[1] is 2, but must be 1"},
        {TENSORS(6, 1) FIELDS(FORWARD, 1, 0, 1), "the dilated filter spans 6 elements"},
        {TENSORS(3, 1) FIELDS(BACKWARD, 1, 7, 1), "the padding takes 7 elements"},
        {TENSORS(3, 2) FIELDS(FORWARD, 1, 4294967295, 1), "spans more than 2^32 - 1"},
        {TENSORS(3, 3) T(BiasTensor, FLOAT32, 2, 1, 1) FIELDS(FORWARD, 1, 0, 1), "BiasTensor.Sizes[0] is 2"},
    };
    for (size_t i = 0; i < VLY_COUNTOF(cases); i++)
        assert_refused(t, "CONVOLUTION", cases[i][0], cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(convolution_goes_both_ways_in_one_to_three_dimensions),
        CASE(convolution_takes_halves_and_a_fused_activation),
        CASE(convolution_slices_long_sums),
        CASE(windows_become_a_product_both_ways),
        CASE(hopper_walks_the_windows),
        CASE(narrow_groups_are_convolved_directly),
        CASE(common_layers_work_in_either_layout),
        CASE(tuned_kernels_take_any_geometry),
        CASE(wrong_descs_are_refused),
    };
    return run_op_tests(tests);
}
