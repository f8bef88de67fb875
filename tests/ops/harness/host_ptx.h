/* Stands in for a device that takes PTX, by running product_hopper's source on the host. */
#ifndef VLY_TESTS_OPS_HOST_PTX_H
#define VLY_TESTS_OPS_HOST_PTX_H

#include "backend/backend.h"
#include "ops/matmul/hopper/machine.h"

typedef struct host_kernel {
    uint32_t constants[VLY_CONSTANT_ACTIVATION + 1];
    uint32_t group_threads, shared_bytes;
} host_kernel;

/* host_ptx.c. From now on the device hands its kernels in PTX to the host, and runs the others itself. */
void take_ptx_on_host(vly_device *device);

/* host_hopper.c. Gives the first rule of PTX that the kernel broke, or NULL. */
const char *run_hopper_group(const host_kernel *kernel, const ptx_buffers *buffers,
                             const ptx_arguments *arguments, uint32_t group);

#endif
