/* A large product of FLOAT16 matrices on NVIDIA's Hopper, in instructions that SPIR-V does not reach. The
 * headers are plain C, so that a test can run them on the host with instructions of its own. */
#include "ops/matmul/hopper/instructions.h"

#include "ops/matmul/hopper/tile.h"

extern "C" __attribute__((global, launch_bounds(MOST_THREADS))) void entry(ptx_buffers buffers,
                                                                           ptx_arguments arguments) {
    multiply_tile(&buffers, &arguments);
}
