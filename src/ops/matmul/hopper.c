#include "ops/matmul/hopper.h"

#include "ops/matmul/hopper/machine.h"
#include "ops/matmul/indices.h"
#include "ops/matmul/packing.h"

/* Below this, the other kernels are about as fast. */
#define LEAST_MULTIPLICATIONS (UINT64_C(1) << 29)

void vly_ask_for_hopper(vly_lowering *lowering, const vly_product *product) {
    uint64_t multiplications =
        vly_size_multiply(vly_product_results(product), vly_product_count(product, VLY_PRODUCT_TERMS));
    if (!vly_lowering_target(lowering) && vly_kernel_product_hopper.ptx.size &&
        product->tensors[VLY_PRODUCT_A].type == VLY_DT_FLOAT16 && multiplications >= LEAST_MULTIPLICATIONS)
        lowering->wants_ptx = true;
}

bool vly_hopper_finishes(const vly_product *product) {
    const vly_tensor *addend = &product->tensors[VLY_PRODUCT_ADDEND];
    uint32_t function = product->activation.function;
    return (function == VLY_ACTIVATE_NONE || function == VLY_ACTIVATE_RELU) &&
           (!vly_tensor_is_present(addend) || addend->type == VLY_DT_FLOAT16);
}

bool vly_hopper_suits(vly_lowering *lowering, const vly_product *product) {
    const vly_hardware *hardware = vly_lowering_target(lowering)->hardware;
    /* A device may take PTX because of an earlier job, which must not change this one's results. */
    return hardware->takes_ptx && product->tensors[VLY_PRODUCT_A].type == VLY_DT_FLOAT16 &&
           (lowering->wants_ptx || hardware->tunes_small_work) &&
           vly_product_has_even_steps(product, VLY_HOPPER_DEPTH) &&
           (vly_hopper_finishes(product) ||
            vly_temporary_fits(lowering, VLY_DT_FLOAT32, vly_product_results(product)));
}

/* Under Vulkan a group gets 48 KiB of shared memory, and a multiprocessor 64 KiB. So there is room for one
 * group of two teams, whose steps must overlap to keep the matrix units busy, or for two groups of one team.
 */
void vly_hopper_describe(vly_op_launch *launch) {
    enum { STEPS_FOR_TEAM = 3 };
    uint32_t teams = launch->constants[VLY_PRODUCT_THREADS] / TEAM_THREADS;
    launch->constants[VLY_HOPPER_ROOM_STEPS] = teams * STEPS_FOR_TEAM;
    launch->constants[VLY_HOPPER_OVERLAP] = teams > 1;
    launch->group_threads = teams * TEAM_THREADS;
    launch->shared_bytes = teams * STEPS_FOR_TEAM * STEP_BYTES;
    launch->wave_size = 0; /* PTX has only one */
}
