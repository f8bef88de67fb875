/* A kernel as the build embeds it. */
#ifndef VLY_OPS_CORE_KERNEL_H
#define VLY_OPS_CORE_KERNEL_H

#include "base/slice.h"

/* The type that a kernel computes in. */
typedef enum vly_variant {
    VLY_VARIANT_F32,
    VLY_VARIANT_I32,
    VLY_VARIANT_U32,
    VLY_VARIANT_I64,
    VLY_VARIANT_U64,
    VLY_VARIANT_F64,
    VLY_VARIANT_COUNT
} vly_variant;

/* FAMILY/NAME.slang or NAME.cu becomes `const vly_kernel vly_kernel_NAME`. */
typedef struct vly_kernel {
    const char *name;
    vly_slice spirv[VLY_VARIANT_COUNT]; /* empty for a variant that it does not declare */
    bool is_tuned;                      /* it may need more than every device has: ask vly_launch_fits */
    vly_slice dxil[VLY_VARIANT_COUNT];  /* empty for a tuned kernel, and in a build without Direct3D or DXC */
    vly_slice ptx; /* of NAME.cu, which has nothing else; empty in a build without Clang */
} vly_kernel;

#endif
