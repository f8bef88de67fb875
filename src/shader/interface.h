/* What a compiled shader asks of its job and of its device. */
#ifndef VLY_SHADER_INTERFACE_H
#define VLY_SHADER_INTERFACE_H

#include "base/diag.h"
#include "job/program.h"

/* A scalar, a vector or a matrix, or an array of one of those, in a block or a struct. Nesting is flattened
 * into the name, as for vly_member. Its numbers are listed by array element, then vector, then component. */
typedef struct vly_shader_field {
    const char *name;
    vly_type type; /* a boolean is a u32 */
    uint32_t offset_bytes;
    uint32_t array_count, vector_count, component_count; /* each at least 1 */
    uint32_t array_stride_bytes, vector_stride_bytes, component_stride_bytes;
} vly_shader_field;

typedef VLY_LIST(vly_shader_field) vly_shader_fields;

typedef struct vly_shader_resource {
    const char *name;
    vly_slot slot;
    vly_view_kind kind;
    uint32_t count;        /* 1 unless it is an array; 0 for an unbounded one */
    uint32_t stride_bytes; /* of a structured buffer's elements, else 0 */
    bool is_used;          /* by the entry point */
    bool is_writable;
    const char
        *aliases[2]; /* or NULL: in GLSL, the block's own name, and that of a storage block's only member */
    const char *counter_of; /* if this is the hidden counter of a structured buffer, that one's name */
    /* What a typed buffer or an image is read as; `channels` is 0 if it does not say. An image that says has
     * to have just that format. */
    vly_texel_format texel;
    /* Of a constant buffer, of a structured buffer's element, or of a value. A value of a plain type has one
     * field, named ""; one of another type has none, and a size of 0 if that is not known. */
    uint32_t size_bytes;
    vly_shader_fields fields;
    uint32_t id; /* of its variable in SPIR-V */
} vly_shader_resource;

typedef struct vly_shader_constant {
    uint32_t id, size_bytes;
    vly_type type; /* a boolean is a u32 */
} vly_shader_constant;

typedef struct vly_shader_interface {
    /* Always known. */
    const char *entry;
    uint32_t spirv_version; /* as in the module's header: 0x00010600 is 1.6 */
    VLY_LIST(uint32_t) capabilities;
    vly_strings extensions;
    bool traces_rays, calls_shaders; /* as far as is known, and only in a ray-tracing pipeline */

    /* False for a module that is newer than the reflection library; the rest is then empty. False for PTX
     * too, which has only its group's size and its shared bytes. */
    bool is_reflected;
    uint32_t group_size[3]; /* with the program's constants applied; all 0 for a kernel that leaves it open */
    /* Only for a kernel in a driver's module: the largest group that it can have, and its signature and
     * attributes, for people, a line each. */
    uint32_t max_group_threads;
    const char *description;
    uint64_t shared_bytes; /* a lower bound */
    uint32_t push_constant_bytes;
    bool uses_push_constants;       /* rather than only declaring them */
    const char *push_constant_name; /* of the block; NULL without one */
    vly_shader_fields push_constant_fields;
    VLY_LIST(vly_shader_resource) resources;
    VLY_LIST(vly_shader_constant) constants;
    const struct vly_varyings *varyings; /* for SPIR-V of a raster stage, and DXIL of a vertex shader */
    /* These three are only for DXIL. */
    bool omits_unused; /* resources, so that a name that is not listed may still be the shader's */
    vly_wave_range wave;
    const struct vly_root_signature *root_signature; /* the embedded one, or NULL */
} vly_shader_interface;

/* DXIL has no specialization constants. The words of a constant buffer in this space stand for them. */
enum { VLY_DXIL_CONSTANTS_SPACE = 0x564C59, VLY_DXIL_MOST_CONSTANTS = 60 };

/* Tells the format from the first bytes. False when it is none that Volley knows. */
bool vly_code_format_of(vly_slice bytes, vly_code_format *format);

/* Fills in `constants` alone, from VLY_CODE_OPENCL_SPIRV. */
vly_status vly_shader_read_kernel_constants(vly_arena *arena, const vly_code *code,
                                            vly_shader_interface *interface);

/* Reads the interface of the program's entry point in its code, with its constants applied. A damaged module,
 * or one without that entry point for that stage, is VLY_BAD_INPUT. */
vly_status vly_shader_inspect(vly_arena *arena, const vly_program *program, vly_diags *diags,
                              vly_shader_interface *interface);

/* Adds the resources and push constants of one more stage, so that `whole` says what a pipeline binds. It
 * starts as a copy of the first stage's, whose lists are left as they are. */
vly_status vly_shader_interface_merge(vly_arena *arena, vly_shader_interface *whole,
                                      const vly_shader_interface *stage);

#endif
