/* What the kernel knows of Hopper, and of how it is launched. */
#ifndef VLY_OPS_MATMUL_HOPPER_MACHINE_H
#define VLY_OPS_MATMUL_HOPPER_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#include "job/ptx.h"
#include "ops/core/abi.h"
#include "ops/matmul/product_params.h"

/* A team is the four waves that multiply together: 64 rows, by all the columns, by 16 terms at a time. */
enum { LANES = 32, TEAM_THREADS = 4 * LANES, MOST_THREADS = 2 * TEAM_THREADS };
enum { COLUMNS = VLY_HOPPER_COLUMNS, DEPTH = VLY_HOPPER_DEPTH, STEP_BYTES = COLUMNS * DEPTH * 2 };

/* A thread has four neighbouring rows, which it shares with the three other lanes of its quad. */
enum { THREAD_ROWS = 4, WAVE_ROWS = THREAD_ROWS * LANES / 4 };

/* Two rows, in one instruction. With `c` as the lane's place in its quad, the words of `lefts` have terms 2c
 * and 2c + 1 of the first row, then of the second, then the same from term 8 on. Each four sums are likewise
 * two columns of the first row and of the second, and the next four lie 8 columns further. */
typedef struct lefts {
    uint32_t words[4];
} lefts;

typedef struct sums {
    float values[COLUMNS / 2];
} sums;

typedef struct ptx_buffers {
    uint64_t addresses[VLY_PTX_BUFFERS];
} ptx_buffers;

typedef struct ptx_arguments {
    uint32_t words[VLY_ARG_PTX_WORDS];
} ptx_arguments;

#endif
