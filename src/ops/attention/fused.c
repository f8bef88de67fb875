/* Attention on FLOAT16 in one kernel, whose scores never reach memory. */
#include "ops/attention/attention.h"
#include "ops/attention/attention_params.h"
#include "ops/matmul/indices.h"
#include "ops/matmul/packing.h"
#include "ops/matmul/tile_choice.h"

extern const vly_kernel vly_kernel_attention_fused16, vly_kernel_attention_fused8;

enum {
    MAX_HEAD_SIZE = 128, /* a wave keeps its queries and results in registers */
    MAX_KEYS = 1 << 16,  /* keeps its loop short */
};

/* The weights times the values, but for its factors, which the kernel finds by itself. */
static vly_product results_of(const vly_op *op, const vly_attention *a) {
    static const vly_tensor absent = {0};
    vly_tensor output =
        vly_attention_split(vly_op_tensor(op, "OutputTensor"), a->heads[VLY_QUERY].view.sizes[1]);
    return vly_product_of_matrices(&absent, &absent, NULL, &output);
}

static bool is_ready_as_given(const vly_op *op, const vly_heads *heads) {
    const vly_tensor *view = &heads->view;
    uint32_t length = vly_vector_length(view->type);
    return !vly_op_has(op, "BiasTensor") && !vly_tensor_is_present(heads->past) &&
           !vly_tensor_is_present(heads->present) && view->strides[3] == 1 &&
           (view->first | view->strides[0] | view->strides[1] | view->strides[2]) % length == 0;
}

static bool suits(vly_lowering *lowering, const vly_attention *a) {
    const vly_tensor *queries = &a->heads[VLY_QUERY].view;
    uint32_t key_size = queries->sizes[3], value_size = a->heads[VLY_VALUE].view.sizes[3];
    uint64_t rows = vly_size_product(queries->sizes, 3);
    return queries->type == VLY_DT_FLOAT16 && VLY_MAX(key_size, value_size) <= MAX_HEAD_SIZE &&
           (key_size | value_size) % vly_vector_length(VLY_DT_FLOAT16) == 0 && a->all_keys <= MAX_KEYS &&
           rows <= INT32_MAX && vly_is_worth_tuning(lowering, rows * a->all_keys * (key_size + value_size));
}

/* For a step of keys and values, with a spare vector in each row; and later for wave_sums.slangh. */
static uint32_t room_for(const vly_tiling *tiling, uint32_t key_size) {
    uint32_t step = tiling->depth * ((key_size + tiling->tile[1]) / vly_vector_length(VLY_DT_FLOAT16) + 2);
    return VLY_MAX(step, tiling->tile[0] * (tiling->part[0] / 2 + 1));
}

vly_status vly_attend_fused(vly_lowering *lowering, const vly_op *op, bool *is_done) {
    vly_attention a = vly_attention_of(op);
    vly_fragments fragments =
        suits(lowering, &a) ? vly_fragments_of(vly_lowering_target(lowering)) : (vly_fragments){0};
    *is_done = false;
    if (!fragments.size)
        return VLY_OK;
    uint32_t key_size = (uint32_t)vly_round_up(a.heads[VLY_KEY].view.sizes[3], fragments.size);
    uint32_t value_size = (uint32_t)vly_round_up(a.heads[VLY_VALUE].view.sizes[3], fragments.size);
    uint32_t waves = a.heads[VLY_QUERY].view.sizes[2] > 4 * fragments.size ? 8 : 4;
    vly_tiling tiling = {fragments.size == 16 ? &vly_kernel_attention_fused16 : &vly_kernel_attention_fused8,
                         {waves * fragments.size, value_size},
                         {fragments.size, value_size},
                         (key_size + value_size > MAX_HEAD_SIZE ? 2 : 4) * fragments.size,
                         waves * fragments.wave_size,
                         fragments.wave_size};
    vly_op_launch launch = vly_tiling_launch(&tiling);
    launch.constants[VLY_ATTEND_KEY_SIZE] = key_size;
    launch.constants[VLY_ATTEND_ROOM] = room_for(&tiling, key_size);
    *is_done = vly_launch_fits(lowering, &launch);
    if (!*is_done)
        return VLY_OK;

    vly_product results = results_of(op, &a);
    vly_tensor factors[VLY_ROLE_COUNT], views[2];
    vly_product_describe(&results, &launch);
    vly_attention_describe_scores(op, views, &launch);
    for (vly_role role = VLY_QUERY; role < VLY_ROLE_COUNT; role++) {
        factors[role] = a.heads[role].view;
        launch.tensors[VLY_ATTEND_QUERIES + role] = &factors[role];
        if (!is_ready_as_given(op, &a.heads[role]))
            VLY_TRY(vly_attention_gather(lowering, op, role, VLY_DT_FLOAT16, 1, &factors[role]));
    }
    return vly_launch_groups(lowering, &launch, vly_tiling_groups(&tiling, &results));
}
