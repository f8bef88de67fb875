#include "ops/harness/harness.h"
#include "ops/matmul/indices.h"
#include "ops/matmul/ptx_choice.h"
#include "ops/matmul/tile_choice.h"

typedef struct product {
    vly_dtype type;
    uint32_t rank, m, k, n;
    bool has_c;
    const activation *fused;
    const char *kernel; /* a tuned one that must run */
    bool is_packed;     /* and then the transposes are these, and not random: */
    bool turns_a, turns_b;
} product;

static shape matrices(shape s, uint32_t rows, uint32_t columns, bool is_transposed) {
    s.sizes[s.rank - 2] = is_transposed ? columns : rows;
    s.sizes[s.rank - 1] = is_transposed ? rows : columns;
    return s;
}

/* By matrix, line and term. */
static const double *lines_of(fixture *t, const tensor *x, uint32_t lines, uint32_t terms, bool is_by_term) {
    double *values = VLY_NEW(t->arena, double, x->count);
    for (uint32_t i = 0; i < x->count; i++) {
        uint32_t within = i % (lines * terms);
        values[i] = get(x, is_by_term ? i - within + within % terms * lines + within / terms : i);
    }
    return values;
}

static void run_gemm(fixture *t, product p) {
    bool turns_a = p.is_packed ? p.turns_a : random_below(t, 2),
         turns_b = p.is_packed ? p.turns_b : random_below(t, 2);
    double alpha = random_real(t, -2, 2), beta = random_real(t, -2, 2);
    shape batches = {p.rank, {random_between(t, 1, 3), random_between(t, 1, 3)}};
    op_case *c = case_begin(t, "GEMM");
    c->tuned_kernel = p.kernel;
    c->tunes_small_work = p.kernel != NULL;
    c->is_packed = p.is_packed;
    c->skips_general = p.is_packed || p.kernel;
    tensor *a = case_input(c, "ATensor", p.type, matrices(batches, p.m, p.k, turns_a));
    tensor *b = case_input(c, "BTensor", p.type, matrices(batches, p.k, p.n, turns_b));
    tensor *output = case_output(c, "OutputTensor", p.type, matrices(batches, p.m, p.n, false));
    tensor *addend = p.has_c ? case_input(c, "CTensor", p.type, output->shape) : NULL;
    case_field(c, "TransA: %s, TransB: %s, Alpha: %.9g, Beta: %.9g", turns_a ? "TRANSPOSE" : "NONE",
               turns_b ? "TRANSPOSE" : "NONE", alpha, beta);
    if (p.fused)
        case_field(c, "FusedActivation: %s", activation_desc(t, p.fused));
    /* Long sums of whole numbers are exact, so that one lost term shows. */
    for (uint32_t i = 0; p.k > 100 && i < VLY_MAX(a->count, b->count); i++) {
        set(a, i % a->count, round(get(a, i % a->count)));
        set(b, i % b->count, round(get(b, i % b->count)));
    }
    output->abs += 4e-6 * VLY_MIN(p.k, 100);
    /* Of a very large product, a share that falls on every row and column. */
    uint32_t sampling = (uint64_t)output->count * p.k >> 28 ? 61 : 1;
    const double *rows = lines_of(t, a, p.m, p.k, turns_a), *columns = lines_of(t, b, p.n, p.k, !turns_b);
    for (uint32_t i = 0; i < output->count; i++) {
        if (i % sampling) {
            ignore(output, i);
            continue;
        }
        const double *row = rows + (size_t)(i / p.n) * p.k;
        const double *column = columns + (size_t)(i / (p.m * p.n) * p.n + i % p.n) * p.k;
        double sum = 0;
        for (uint32_t k = 0; k < p.k; k++)
            sum += row[k] * column[k];
        double result = alpha * sum + (addend ? beta * get(addend, i) : 0);
        set(output, i, p.fused ? activate(p.fused, result) : result);
    }
    case_run(c);
}

TEST(gemm_multiplies_batches_of_matrices) {
    FOR_EACH_TYPE(type, VLY_DTS_FLOAT) {
        for (uint32_t i = 0; i < 18; i++) {
            shape s = random_shape(t, 3, 4000);
            run_gemm(t, (product){type, 2 + i % 3, s.sizes[0], s.sizes[1], s.sizes[2], i % 2});
        }
    }
}

TEST(gemm_applies_its_fused_activation) {
    activation f = pick_activation(t, 1);
    run_gemm(t, (product){VLY_DT_FLOAT32, 4, 9, 7, 33, true, &f});
}

TEST(gemm_slices_long_sums) {
    run_gemm(t, (product){VLY_DT_FLOAT32, 2, 2, 16384, 3, true});
    run_gemm(t, (product){VLY_DT_FLOAT32, 3, 2, 16385, 3, true});
    run_gemm(t, (product){VLY_DT_FLOAT32, 2, 1, 70001, 2, true});
}

static const char *tiled_kernel(fixture *t, vly_dtype type) {
    vly_target target = test_target(t);
    uint32_t size = type == VLY_DT_FLOAT16 ? vly_fragments_of(&target).size : 0;
    return size == 16 ? "product_matrices16" : size == 8 ? "product_matrices8" : "product_floats";
}

static void run_tiled(fixture *t, product p) {
    p.kernel = tiled_kernel(t, p.type);
    run_gemm(t, p);
}

/* Whole vectors, but no whole tiles or steps. Between them, the two have each factor lie each way. */
TEST(tiles_read_aligned_factors_where_they_lie) {
    FOR_EACH_TYPE(type, VLY_DTS_FLOAT)
    run_tiled(t, (product){type, 2, 40, 104, 56, true, .is_packed = true, .turns_a = type == VLY_DT_FLOAT16});
}

TEST(tiles_take_odd_sizes_through_copies) {
    activation f = pick_activation(t, 1);
    FOR_EACH_TYPE(type, VLY_DTS_FLOAT)
    run_tiled(t, (product){type, 3, 31, 45, 29, true, &f, .is_packed = true});
}

TEST(few_rows_or_columns_need_no_tiles) {
    run_gemm(t, (product){VLY_DT_FLOAT16, 3, 3, 301, 131, true, NULL, "product_vectors", true});
    run_gemm(t, (product){VLY_DT_FLOAT32, 2, 67, 703, 1, false, NULL, "product_vectors", true});
}

/* Sums of an odd and an even number of steps. A GPU takes panels only for far larger products. */
TEST(large_products_read_panels) {
    vly_target target = test_target(t);
    uint32_t size = vly_fragments_of(&target).size;
    bool is_software = target.info->kind == VLY_DEVICE_SOFTWARE;
    if (!size || !vly_takes_panels(target.info) || (!is_software && !is_thorough()))
        skip();
    for (uint32_t i = 0; i < (is_thorough() ? 4 : 2); i++) {
        product p = {VLY_DT_FLOAT16, 2,      2040,  2056 + i % 2 * 64,
                     2040,           true,   NULL,  size == 16 ? "product_panels16" : "product_panels8",
                     true,           i == 2, i == 3};
        if (is_software) {
            p.m = p.n = 136;
            p.k = 520 + i % 2 * 16;
        }
        run_gemm(t, p);
    }
}

static void run_hopper(fixture *t, product p) {
    p.type = VLY_DT_FLOAT16;
    p.kernel = HOPPER_KERNEL;
    run_gemm(t, p);
}

/* Whole vectors, but no whole tiles or steps, and enough steps to go round the room. */
TEST(hopper_reads_each_factor_either_way) {
    require_hopper_kernel(t);
    for (uint32_t i = 0; i < 4; i++)
        run_hopper(
            t, (product){0, 2, 72, 136, 136, i == 1, .is_packed = true, .turns_a = i & 1, .turns_b = i & 2});
}

TEST(hopper_has_tiles_for_two_teams) {
    require_hopper_kernel(t);
    bool is_software = test_target(t).info->kind == VLY_DEVICE_SOFTWARE;
    for (uint32_t i = 0; i < (is_thorough() ? 4 : 1); i++)
        run_hopper(t, (product){0, 2, is_software ? 248 : 2040, 232, is_software ? 504 : 2040, true,
                                .is_packed = true, .turns_a = i & 1, .turns_b = i & 2});
}

TEST(hopper_applies_relu_and_leaves_other_activations) {
    require_hopper_kernel(t);
    for (uint32_t i = 0; i < ACTIVATION_COUNT; i++) {
        activation f = pick_activation(t, i);
        if (i == 1 || vly_streq(f.type, "ACTIVATION_RELU"))
            run_hopper(t, (product){0, 3, 31, 45, 29 + i % 2 * 3, true, &f, .is_packed = true});
    }
}

TEST(hopper_slices_long_sums) {
    require_hopper_kernel(t);
    run_hopper(t, (product){0, 2, 16, 1001, 18, true, .is_packed = true, .turns_a = true});
}

TEST(hopper_takes_any_size_and_strides) {
    require_hopper_kernel(t);
    for (uint32_t i = 0; i < (is_thorough() ? 24 : 1); i++) {
        uint32_t unit = i % 2 ? 8 : 1, most = (is_thorough() ? 300 : 40) / unit;
        run_hopper(t, (product){0, random_between(t, 2, 4), 8 + random_between(t, 0, most) * unit,
                                random_between(t, 1, most) * unit, 16 + random_between(t, 0, most) * unit,
                                i % 4 < 2});
    }
}

TEST(only_large_products_of_halves_get_a_device_for_ptx) {
    require_hopper_kernel(t);
    test_asking_for_ptx(t);
}

TEST(only_large_products_of_halves_take_hopper) {
    require_hopper_kernel(t);
    test_choice_of_hopper(t);
}

/* On a large GPU these get tiles of many shapes. */
TEST(products_of_every_build_agree_with_the_reference) {
    static const uint32_t sizes[][3] = {{2040, 72, 2056}, {1400, 40, 1416}, {1016, 488, 1000},
                                        {24, 200, 9000},  {9000, 136, 24},  {56, 64, 16000},
                                        {16000, 64, 56},  {136, 4104, 120}, {16, 70008, 16},
                                        {256, 8, 264},    {200, 1, 200},    {120, 264, 120}};
    if (!is_thorough())
        skip();
    FOR_EACH_TYPE(type, VLY_DTS_FLOAT) {
        for (uint32_t i = 0; i < VLY_COUNTOF(sizes); i++)
            run_gemm(t, (product){type, 2, sizes[i][0], sizes[i][1], sizes[i][2], i % 3 == 0,
                                  .is_packed = true, .turns_a = i & 1, .turns_b = i & 2});
    }
}

TEST(tuned_kernels_take_any_size_and_strides) {
    if (!is_thorough())
        skip();
    for (uint32_t i = 0; i < 24; i++) {
        activation f = pick_activation(t, i % ACTIVATION_COUNT);
        uint32_t most_rows = i % 3 ? 150 : VLY_FEW_ROWS;
        run_gemm(t, (product){i % 2 ? VLY_DT_FLOAT16 : VLY_DT_FLOAT32, random_between(t, 2, 4),
                              random_between(t, 1, most_rows), random_between(t, 101, i % 3 ? 300 : 3000),
                              random_between(t, 60, 300), i % 4 < 2, i % 5 ? NULL : &f});
    }
}

TEST(a_divisor_gives_exact_quotients) {
    for (uint32_t i = 0; i < 2000; i++) {
        uint32_t divisor = random_between(t, 1, (uint32_t)INT32_MAX >> i % 31);
        uint32_t multiple = random_between(t, 1, INT32_MAX / divisor) * divisor;
        const uint32_t numbers[] = {0, multiple - 1, multiple, INT32_MAX};
        vly_op_launch launch = {0};
        vly_launch_set_divisor(&launch, 0, divisor);
        for (size_t j = 0; j < VLY_COUNTOF(numbers); j++) {
            uint32_t high = (uint32_t)((uint64_t)numbers[j] * launch.params[1] >> 32);
            assert_int_equal((high + numbers[j]) >> launch.params[2], numbers[j] / divisor);
        }
    }
}

#define FIELDS "TransA: NONE, TransB: TRANSPOSE, Alpha: 1, Beta: 1"

TEST(wrong_descs_are_refused) {
    assert_refused(t, "GEMM",
                   T(ATensor, FLOAT32, 2, 3) T(BTensor, FLOAT32, 3, 4) T(OutputTensor, FLOAT32, 2, 4) FIELDS,
                   "BTensor.Sizes[1] is 4, but must be 3: K, which is ATensor.Sizes[1]");
    assert_refused(t, "GEMM",
                   T(ATensor, FLOAT32, 2, 3) T(BTensor, FLOAT32, 4, 3) T(OutputTensor, FLOAT32, 2, 3) FIELDS,
                   "OutputTensor.Sizes[1] is 3, but must be 4");
    assert_refused(t, "GEMM",
                   T(ATensor, FLOAT32, 2, 1, 1) T(BTensor, FLOAT32, 1, 1, 1) T(OutputTensor, FLOAT32, 2, 1, 1)
                       FIELDS,
                   "BTensor.Sizes[0] is 1, but must be 2");
    assert_refused(t, "GEMM",
                   T(ATensor, FLOAT32, 2, 3) T(BTensor, FLOAT32, 4, 3) T(CTensor, FLOAT32, 1, 4)
                       T(OutputTensor, FLOAT32, 2, 4) FIELDS,
                   "give it a stride of 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(gemm_multiplies_batches_of_matrices),
        CASE(gemm_applies_its_fused_activation),
        CASE(gemm_slices_long_sums),
        CASE(tiles_read_aligned_factors_where_they_lie),
        CASE(tiles_take_odd_sizes_through_copies),
        CASE(few_rows_or_columns_need_no_tiles),
        CASE(large_products_read_panels),
        CASE(hopper_reads_each_factor_either_way),
        CASE(hopper_has_tiles_for_two_teams),
        CASE(hopper_applies_relu_and_leaves_other_activations),
        CASE(hopper_slices_long_sums),
        CASE(hopper_takes_any_size_and_strides),
        CASE(only_large_products_of_halves_get_a_device_for_ptx),
        CASE(only_large_products_of_halves_take_hopper),
        CASE(products_of_every_build_agree_with_the_reference),
        CASE(tuned_kernels_take_any_size_and_strides),
        CASE(a_divisor_gives_exact_quotients),
        CASE(wrong_descs_are_refused),
    };
    return run_op_tests(tests);
}
