/* The device, as it is shown to work that can be tuned to it. */
#ifndef VLY_JOB_TARGET_H
#define VLY_JOB_TARGET_H

#include "job/job.h"
#include "vly/device.h"

/* A product of cooperative matrices, [m, k] by [k, n], that the hardware has. */
typedef struct vly_matrix_shape {
    uint32_t m, n, k;
    vly_type factor_type, sum_type;
    bool is_flexible;       /* any multiples of the sizes will do */
    uint32_t group_threads; /* 0 if one wave holds the matrices; else a group of this size does */
} vly_matrix_shape;

/* What helps to choose among kernels. What is not known is 0. */
typedef struct vly_hardware {
    uint32_t multiprocessors;
    VLY_LIST(vly_matrix_shape) matrix_shapes;
    uint32_t max_flexible_matrix_size;
    uint32_t matrix_reserved_shared_bytes; /* in a kernel whose groups hold matrices */
    bool takes_ptx;
    bool tunes_small_work; /* set by tests alone, so that their small tensors reach the tuned kernels */
} vly_hardware;

typedef struct vly_target {
    const vly_device_info *info;
    const vly_hardware *hardware;
    /* Whether the device takes the program's code, with its constants: the format and version, every
     * capability and float control, the sizes of its waves and groups, and its shared memory. */
    bool (*can_run)(void *user, const vly_program *program);
    void *user;
} vly_target;

/* Another way to do a dispatch and those that continue it, once the device is known. */
typedef struct vly_tuner {
    /* Appends the steps that take their place, with any programs and resources; or no step, to keep them. */
    vly_status (*lower)(const void *user, const vly_target *target, vly_arena *arena, vly_diags *diags,
                        vly_job *job);
    const void *user;
    bool wants_ptx; /* it would gain enough by a device that takes PTX, which is slower to open */
} vly_tuner;

#endif
