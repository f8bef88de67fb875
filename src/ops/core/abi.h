/* The numbers on which the host and the kernels agree. Both C and Slang include this. */
#ifndef VLY_OPS_CORE_ABI_H
#define VLY_OPS_CORE_ABI_H

#include "ops/core/enum_values.h"

#define VLY_MAX_RANK 8
#define VLY_GROUP_SIZE 64

/* What one launch can carry. */
#define VLY_MAX_TENSORS 16
#define VLY_MAX_CONSTANTS 16
#define VLY_MAX_PARAMS 120

/* Sets of data types. ALL leaves out the 4-bit ones, which few operators take. */
#define VLY_DTS(name) (1U << VLY_DT_##name)
#define VLY_DTS_FLOAT (VLY_DTS(FLOAT32) | VLY_DTS(FLOAT16))
#define VLY_DTS_INT4 (VLY_DTS(INT4) | VLY_DTS(UINT4))
#define VLY_DTS_INT8 (VLY_DTS(INT8) | VLY_DTS(UINT8))
#define VLY_DTS_INT16 (VLY_DTS(INT16) | VLY_DTS(UINT16))
#define VLY_DTS_INT32 (VLY_DTS(INT32) | VLY_DTS(UINT32))
#define VLY_DTS_INT64 (VLY_DTS(INT64) | VLY_DTS(UINT64))
#define VLY_DTS_INDEX (VLY_DTS_INT32 | VLY_DTS_INT64)
#define VLY_DTS_INTEGER (VLY_DTS_INT8 | VLY_DTS_INT16 | VLY_DTS_INDEX)
#define VLY_DTS_ANY_FLOAT (VLY_DTS_FLOAT | VLY_DTS(FLOAT64))
#define VLY_DTS_ALL (VLY_DTS_ANY_FLOAT | VLY_DTS_INTEGER)
#define VLY_DTS_SIGNED (VLY_DTS(INT4) | VLY_DTS(INT8) | VLY_DTS(INT16) | VLY_DTS(INT32) | VLY_DTS(INT64))

/* Bindings, all in set 0: a buffer for each tensor, then the argument block. In DXIL they are registers. */
#define VLY_BINDING_TENSORS 0
#define VLY_BINDING_ARGUMENTS VLY_MAX_TENSORS

/* Specialization constants. A tensor's is its data type, with its width in bits above that. */
#define VLY_CONSTANT_TENSORS 0
#define VLY_CONSTANT_OWN VLY_MAX_TENSORS
#define VLY_CONSTANT_ACTIVATION (VLY_CONSTANT_OWN + VLY_MAX_CONSTANTS)
#define VLY_WIDTH_SHIFT 8

/* The words of a tensor's record. Its runs are its dimensions, innermost first, with those merged that
 * follow each other in memory: a packed tensor has one, and needs no division. */
#define VLY_RECORD_BASE 0  /* the word of the buffer at which its storage starts */
#define VLY_RECORD_FIRST 1 /* the element of the storage at which it starts */
#define VLY_RECORD_LAST 2  /* the storage's last element */
#define VLY_RECORD_RANK 3
#define VLY_RECORD_COUNT 4
#define VLY_RECORD_RUNS 5
#define VLY_RECORD_SIZES 8
#define VLY_RECORD_STRIDES (VLY_RECORD_SIZES + VLY_MAX_RANK)
#define VLY_RECORD_RUN_SIZES (VLY_RECORD_STRIDES + VLY_MAX_RANK)
#define VLY_RECORD_RUN_STRIDES (VLY_RECORD_RUN_SIZES + VLY_MAX_RANK)
#define VLY_RECORD_WORDS (VLY_RECORD_RUN_STRIDES + VLY_MAX_RANK)

/* The words of the argument block. */
#define VLY_ARG_THREADS 0
#define VLY_ARG_GROUPS 1
#define VLY_ARG_GROUPS_X 2
#define VLY_ARG_ALPHA 3
#define VLY_ARG_BETA 4
#define VLY_ARG_HAS_SCALE_BIAS 5
#define VLY_ARG_SCALE 6
#define VLY_ARG_BIAS 7
#define VLY_ARG_PARAMS 8
#define VLY_ARG_RECORDS (VLY_ARG_PARAMS + VLY_MAX_PARAMS)
#define VLY_ARG_WORDS (VLY_ARG_RECORDS + VLY_MAX_TENSORS * VLY_RECORD_WORDS)
/* A kernel in PTX gets only the records of the buffers that it can have. */
#define VLY_ARG_PTX_WORDS (VLY_ARG_RECORDS + VLY_PTX_BUFFERS * VLY_RECORD_WORDS)

/* The activations that depend on one element alone, and so can be fused. */
#define VLY_ACTIVATE_NONE 0
#define VLY_ACTIVATE_CELU 1
#define VLY_ACTIVATE_ELU 2
#define VLY_ACTIVATE_GELU 3
#define VLY_ACTIVATE_HARD_SIGMOID 4
#define VLY_ACTIVATE_HARD_SWISH 5
#define VLY_ACTIVATE_IDENTITY 6
#define VLY_ACTIVATE_LEAKY_RELU 7
#define VLY_ACTIVATE_LINEAR 8
#define VLY_ACTIVATE_PARAMETRIC_SOFTPLUS 9
#define VLY_ACTIVATE_RELU 10
#define VLY_ACTIVATE_SCALED_ELU 11
#define VLY_ACTIVATE_SCALED_TANH 12
#define VLY_ACTIVATE_SHRINK 13
#define VLY_ACTIVATE_SIGMOID 14
#define VLY_ACTIVATE_SOFTPLUS 15
#define VLY_ACTIVATE_SOFTSIGN 16
#define VLY_ACTIVATE_SWISH 17
#define VLY_ACTIVATE_TANH 18
#define VLY_ACTIVATE_THRESHOLDED_RELU 19
#define VLY_ACTIVATE_CLIP 20

#endif
