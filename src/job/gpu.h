/* The words that jobs, shaders and back ends share. None of them belongs to one API. */
#ifndef VLY_JOB_GPU_H
#define VLY_JOB_GPU_H

#include "job/types.h"

typedef enum vly_code_format {
    VLY_CODE_SPIRV,
    VLY_CODE_DXIL,
    /* The driver builds these two itself. */
    VLY_CODE_OPENCL_C,
    VLY_CODE_OPENCL_SPIRV, /* with the Kernel capability */
    VLY_CODE_PTX,          /* only of built-in kernels: see job/ptx.h */
} vly_code_format;

/* The lanes per wave that a shader insists on. All zero: any. */
typedef struct vly_wave_range {
    uint32_t min, max;
    uint32_t preferred; /* or 0 */
} vly_wave_range;

/* What a device takes. */
typedef struct vly_code {
    vly_code_format format;
    vly_slice bytes;                      /* aligned to 4 */
    vly_wave_range wave;                  /* beside the bytes, because SPIR-V cannot say it */
    bool stays_in_bounds;                 /* so the device need not check its accesses to buffers */
    uint32_t group_threads, shared_bytes; /* only for PTX, which leaves them to the launch */
} vly_code;

typedef enum vly_pipeline_kind {
    VLY_PIPELINE_COMPUTE,
    VLY_PIPELINE_RASTER, /* fed by vertices or by mesh shaders */
    VLY_PIPELINE_RAYS,
    VLY_PIPELINE_KIND_COUNT
} vly_pipeline_kind;

typedef enum vly_stage {
    VLY_STAGE_COMPUTE,
    VLY_STAGE_VERTEX,
    VLY_STAGE_HULL,
    VLY_STAGE_DOMAIN,
    VLY_STAGE_GEOMETRY,
    VLY_STAGE_AMPLIFICATION,
    VLY_STAGE_MESH,
    VLY_STAGE_PIXEL,
    VLY_STAGE_RAY_GENERATION,
    VLY_STAGE_MISS,
    VLY_STAGE_CLOSEST_HIT,
    VLY_STAGE_ANY_HIT,
    VLY_STAGE_INTERSECTION,
    VLY_STAGE_CALLABLE,
    VLY_STAGE_COUNT
} vly_stage;

typedef struct vly_stage_info {
    const char *name; /* "a compute shader" */
    vly_pipeline_kind pipeline;
    bool has_groups;
} vly_stage_info;

extern const vly_stage_info vly_stages[VLY_STAGE_COUNT];

/* A specialization constant. A boolean is a u32. */
typedef struct vly_constant {
    uint32_t id;
    vly_type type;
    uint64_t bits;
} vly_constant;

/* How a shader sees a resource. */
typedef enum vly_view_kind {
    VLY_VIEW_STORAGE_BUFFER, /* structured or raw */
    VLY_VIEW_CONSTANT_BUFFER,
    VLY_VIEW_TEXEL_BUFFER,
    VLY_VIEW_STORAGE_TEXEL_BUFFER,
    VLY_VIEW_SAMPLED_IMAGE,
    VLY_VIEW_STORAGE_IMAGE,
    VLY_VIEW_SAMPLER,
    VLY_VIEW_IMAGE_WITH_SAMPLER,
    VLY_VIEW_ACCELERATION_STRUCTURE,
    /* A kernel's arguments that are no resource. */
    VLY_VIEW_VALUE,
    VLY_VIEW_LOCAL_MEMORY,
    /* What a draw uses without binding it. */
    VLY_VIEW_VERTEX_BUFFER,
    VLY_VIEW_INDEX_BUFFER,
    VLY_VIEW_RENDER_TARGET,
    VLY_VIEW_DEPTH_TARGET,
    VLY_VIEW_KIND_COUNT
} vly_view_kind;

typedef enum vly_resource_kind {
    VLY_BUFFER,
    VLY_IMAGE,
    VLY_SAMPLER,
    VLY_SCENE,
    VLY_SHADER_TABLE,
    VLY_NO_RESOURCE
} vly_resource_kind;

typedef struct vly_view_info {
    const char *name; /* "a storage buffer" */
    vly_resource_kind resource;
    bool has_texels; /* a buffer view that needs a format */
} vly_view_info;

extern const vly_view_info vly_views[VLY_VIEW_KIND_COUNT];

/* What a dispatch may say beside its count of groups. Unused axes are 0. */
typedef struct vly_launch {
    uint32_t dimensions; /* as get_work_dim() gives it; 0: as many as are used */
    uint64_t threads[3]; /* instead of groups */
    /* The rest is for OpenCL. */
    uint32_t local[3];
    uint64_t offset[3];
    /* For a slice of a larger launch: where its groups start, and how many the whole has. */
    uint32_t group_offset[3], total_groups[3];
    bool is_reversed; /* the last thread gets the first IDs; for the sanitizer */
} vly_launch;

/* Where a shader looks for a resource. An OpenCL kernel's Nth argument is binding N. */
typedef struct vly_slot {
    uint32_t set, binding;
    /* In DXIL those are a space and a register, of this class: 't', 'u', 'b' or 's', or 'c' for the counter
     * of a 'u'. 0 elsewhere. */
    uint32_t letter;
} vly_slot;

/* Two-dimensional. Its bytes are mip 0, then mip 1 and so on, top row first, without padding. */
typedef struct vly_image_shape {
    vly_texel_format format;
    uint32_t width, height, mip_levels;
} vly_image_shape;

static inline uint32_t vly_mip_extent(uint32_t extent, uint32_t level) {
    return level < 32 && extent >> level ? extent >> level : 1;
}

/* UINT64_MAX on overflow. */
uint64_t vly_image_bytes(const vly_image_shape *image);

typedef enum vly_compare_op {
    VLY_COMPARE_NEVER,
    VLY_COMPARE_LESS,
    VLY_COMPARE_EQUAL,
    VLY_COMPARE_LESS_EQUAL,
    VLY_COMPARE_GREATER,
    VLY_COMPARE_NOT_EQUAL,
    VLY_COMPARE_GREATER_EQUAL,
    VLY_COMPARE_ALWAYS,
} vly_compare_op;

typedef struct vly_sampler_state {
    vly_filter min_filter, mag_filter, mip_filter;
    vly_address_mode address;
    float min_lod, max_lod, lod_bias;
    bool compares;
    vly_compare_op compare_op;
    bool takes_texel_coordinates; /* rather than 0 to 1 */
} vly_sampler_state;

#endif
