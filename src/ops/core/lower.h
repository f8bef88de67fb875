/* What the families' lowerings are made of. Launches run in order, each seeing what earlier ones wrote. */
#ifndef VLY_OPS_CORE_LOWER_H
#define VLY_OPS_CORE_LOWER_H

#include "job/target.h"
#include "ops/core/op.h"

struct vly_lowering {
    vly_arena *arena;
    const vly_op_call *call;
    vly_diags *diags;
    vly_job *job;
    size_t first_program;     /* of this call */
    size_t placeholder;       /* the resource that absent tensors are bound to, or VLY_NOT_FOUND */
    const vly_target *target; /* through vly_lowering_target */
    bool wants_target, has_tuned_launch;
    bool wants_ptx; /* set only while there is no target, and kept for when there is one */
};

/* One dispatch of a kernel. What is left zero is absent. */
typedef struct vly_op_launch {
    const vly_kernel *kernel;
    vly_variant variant;
    const vly_tensor *tensors[VLY_MAX_TENSORS]; /* by TENSOR slot */
    uint32_t constants[VLY_MAX_CONSTANTS];      /* for what picks code: each new value is a new pipeline */
    uint32_t params[VLY_MAX_PARAMS];            /* for sizes and other numbers */
    vly_activation activation;
    vly_scale_bias scale_bias;
    /* Only for a tuned kernel. */
    uint32_t wave_size;   /* that it must run at; 0 for any */
    bool stays_in_bounds; /* whatever the tensors hold, so the device may drop its own checks */
    uint32_t group_threads, shared_bytes; /* only for one in PTX */
} vly_op_launch;

/* An operator is first lowered without a device: this is then NULL, and only general kernels will do. If it
 * asked, it is lowered again for the device, and that result is taken if it has a tuned kernel. */
const vly_target *vly_lowering_target(vly_lowering *lowering);
/* Asks likewise, and tells whether the device can run the launch's kernel with these constants. */
bool vly_launch_fits(vly_lowering *lowering, const vly_op_launch *launch);

/* A float, as a param. */
static inline uint32_t vly_float_param(float value) {
    return (uint32_t)vly_element_load(VLY_F32, &value, 0);
}

/* Sets `count` params from an array of uint32_t, int32_t or float. */
static inline void vly_launch_set(vly_op_launch *launch, uint32_t index, const void *words, uint32_t count) {
    memcpy(&launch->params[index], words, count * sizeof(uint32_t));
}

/* Sets two params, for param_bits. */
static inline void vly_launch_set_scalar(vly_op_launch *launch, uint32_t index, vly_scalar scalar) {
    vly_launch_set(launch, index, &scalar.bits, 2);
}

/* For EACH_THREAD and EACH_GROUP kernels. A count of 0 adds no step. */
vly_status vly_launch_threads(vly_lowering *lowering, const vly_op_launch *launch, uint64_t count);
vly_status vly_launch_groups(vly_lowering *lowering, const vly_op_launch *launch, uint64_t count);

/* A packed tensor in a hidden buffer. Steps may run again, so it holds nothing usable until it is written. */
vly_status vly_lower_temporary(vly_lowering *lowering, vly_dtype type, uint32_t rank, const uint32_t *sizes,
                               vly_tensor *tensor);
/* Copies between tensors or views of equal count, in row-major order, converting as CAST does. */
vly_status vly_lower_copy(vly_lowering *lowering, const vly_tensor *source, const vly_tensor *target);
/* Sets every element of a tensor or view. Zero bits are 0 in any type. */
vly_status vly_lower_fill(vly_lowering *lowering, const vly_tensor *target, uint64_t bits);

#endif
