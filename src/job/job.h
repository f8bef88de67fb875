/* The job model: what every format turns into, and all that the executor knows.
 *
 * Nodes refer to each other by index. A job only borrows its memory, which stays in the arena of whoever
 * built it, and it does not change while it runs. */
#ifndef VLY_JOB_JOB_H
#define VLY_JOB_JOB_H

#include "base/diag.h"
#include "job/gpu.h"
#include "job/program.h"
#include "job/rays.h"
#include "job/rule.h"

/* Numbers that lie side by side in a struct. Nesting is flattened into the name: "lights[1].colour". */
typedef struct vly_member {
    const char *name;
    vly_type type;
    uint32_t offset_bytes, count;
} vly_member;

typedef struct vly_layout {
    const char *name;
    uint32_t size_bytes;
    VLY_LIST(vly_member) members;
} vly_layout;

/* Makes any stretch of whole elements on demand, so that large data need never be whole on the host. */
typedef struct vly_generator {
    vly_status (*fill)(const void *user, uint64_t offset_bytes, void *out, size_t size_bytes);
    const void *user;
} vly_generator;

/* For content that is whole on the host. It borrows the bytes. */
vly_generator vly_generator_of(const void *bytes);

/* Eight bytes of a buffer's first content that hold the GPU address of a resource. */
typedef struct vly_address {
    uint64_t offset_bytes;
    size_t resource;
    vly_span span;
} vly_address;

/* One object on the device. One that no step binds, such as a list of expected values, never gets there. */
typedef struct vly_resource {
    const char *name;
    vly_span span;
    vly_resource_kind kind;
    vly_type type; /* of its elements, for people; a shader sees bytes */
    uint64_t size_bytes;
    vly_slice initial;        /* repeated to fill it, the last time in part; empty means zeros */
    vly_generator generator;  /* if it has a `fill`, in place of `initial` */
    const vly_layout *layout; /* if its elements are structs; `type` is then VLY_U8 */
    VLY_LIST(uint64_t) shape; /* outermost first; empty for a flat list */
    uint32_t stride_bytes;    /* of a struct, as the job declares it; 0 when it does not */
    vly_span stride_span;
    vly_image_shape image;
    vly_sampler_state sampler;
    const vly_scene *scene;
    const vly_named_table *table;
    VLY_LIST(vly_address) addresses;
    uint64_t unset_bytes; /* at its end: they are zeros only because the job gives them no value */
    bool is_scratch;      /* an operator's own: what it holds depends on the kernels chosen */
} vly_resource;

/* Bytes of a resource. An image is always whole. */
typedef struct vly_range {
    size_t resource;
    uint64_t offset_bytes, size_bytes;
    /* Only in a check, to pick one member from many structs: of every `stride_bytes`, the first `run_bytes`
     * count. The size reaches to the end of the last run. Both are 0 when all bytes count. */
    uint32_t run_bytes, stride_bytes;
} vly_range;

static inline uint64_t vly_range_counted_bytes(vly_range range) {
    if (!range.stride_bytes)
        return range.size_bytes;
    return range.size_bytes / range.stride_bytes * range.run_bytes +
           VLY_MIN(range.size_bytes % range.stride_bytes, range.run_bytes);
}

typedef struct vly_binding {
    const char *name;
    vly_span span;
    vly_slot slot;
    vly_view_kind kind;
    bool writable;              /* what the shader leaves there is the resource's content from then on */
    bool is_known_unwritten;    /* though the shader declares it writable, so no warning is due */
    bool is_root_descriptor;    /* which has no size, so Direct3D checks no bounds */
    vly_texel_format format;    /* of a typed buffer */
    size_t sampler;             /* the resource, for VLY_VIEW_IMAGE_WITH_SAMPLER */
    VLY_LIST(vly_range) ranges; /* more than one makes an array; none, a null pointer */
    vly_slice value;            /* for VLY_VIEW_VALUE */
    uint64_t local_bytes;       /* for VLY_VIEW_LOCAL_MEMORY */
    /* If not NULL, one for each range, in place of `format`. */
    const vly_texel_format *formats;
    uint32_t stride_bytes; /* of a structured buffer, for an API whose views have one; the plan takes the
                              shader's */
} vly_binding;

typedef enum vly_argument_kind {
    VLY_ARGUMENT_RESOURCES, /* one, or an array */
    VLY_ARGUMENT_VALUE,     /* numbers of a stated type, or the bytes of a struct */
    VLY_ARGUMENT_NUMBERS,   /* numbers as written, which take the type that the shader declares */
    VLY_ARGUMENT_LOCAL,
    VLY_ARGUMENT_NULL,
} vly_argument_kind;

/* Part of a range, in elements as the shader sees them: structs, texels, or the words of a raw buffer. */
typedef struct vly_window {
    uint64_t first, count;
    bool may_shrink; /* to what the range holds; otherwise that is an error */
} vly_window;

/* A binding by the shader's own name for a resource, a member of a constant block, or a kernel's argument.
 * Reflection supplies the rest. */
typedef struct vly_argument {
    const char *name;
    vly_span span;
    vly_argument_kind kind;
    VLY_LIST(vly_range) ranges;
    VLY_LIST(vly_window) windows; /* none, or one for each range; a constant buffer is bound whole */
    bool is_optional;             /* the shader need not have this name */
    bool has_mixed_formats;       /* an array's differ, which is unsupported if they matter */
    bool has_sampler, has_format;
    size_t sampler;          /* to go with an image */
    vly_texel_format format; /* of a typed buffer; by default the buffer's type and the shader's channels */
    vly_type type;
    const vly_layout *layout; /* if `value` is a struct */
    vly_slice value;
    vly_strings numbers;
    uint64_t local_bytes;
} vly_argument;

/* Runs a pipeline of any kind, which its programs' stages tell. */
/* What one run must move and compute, for a benchmark's rates. 0 where unknown. */
typedef struct vly_work {
    double bytes, operations;
} vly_work;

typedef struct vly_dispatch {
    size_t program;
    VLY_LIST(vly_binding) bindings;
    vly_slice push_constants;
    /* Or, in place of those two, all by name: the executor then works them out. */
    bool binds_by_name;
    VLY_LIST(vly_argument) arguments;
    uint32_t groups[3]; /* ignored if the launch has threads */
    vly_launch launch;
    bool continues; /* the dispatch before it, as one operator may take several: they are timed as one */
    bool has_fixed_ranges; /* its constants rely on their sizes, so they do not follow a buffer that --load
                              resizes */
    const struct vly_tuner *tuner;  /* may be NULL, and is in one that continues another */
    VLY_LIST(size_t) more_programs; /* the stages after the first */
    const struct vly_draw *draw;    /* exactly for a raster pipeline: see job/raster.h */
    const vly_trace *trace;         /* exactly for a ray-tracing pipeline */
    /* job/root.h; either may be NULL. */
    const struct vly_root_binding *root;
    const struct vly_indirect *indirect;
    /* For benchmarks; these two cover the dispatches that continue it. */
    vly_work work;
    bool is_untimed;
} vly_dispatch;

static inline size_t vly_dispatch_stage_count(const vly_dispatch *dispatch) {
    return 1 + dispatch->more_programs.count;
}

static inline size_t vly_dispatch_program(const vly_dispatch *dispatch, size_t stage_index) {
    return stage_index ? dispatch->more_programs.items[stage_index - 1] : dispatch->program;
}

/* Each side is a list so that an array of buffers is one check. Sides of different shapes fail it. */
typedef struct vly_check {
    const char *name;
    vly_type type;
    vly_rule rule;
    VLY_LIST(vly_range) actual, expected;
    vly_slice ignored;    /* empty, or a byte for each element of a part: not 0 where any value will do */
    bool ends_failed_job; /* no later step is taken if this check or an earlier one has failed */
} vly_check;

typedef struct vly_print {
    vly_range range; /* of whole elements */
    bool shows_bits;
} vly_print;

/* The ending of the path picks the format. */
typedef struct vly_save {
    size_t resource;
    const char *path;
} vly_save;

typedef enum vly_step_kind {
    VLY_STEP_DISPATCH,
    VLY_STEP_CHECK,
    VLY_STEP_PRINT,
    VLY_STEP_SAVE,
    VLY_STEP_PAUSE,
    VLY_STEP_SHOW_DXIL,
    VLY_STEP_FAIL, /* an assertion that is known to be false: the job ends there */
    VLY_STEP_KIND_COUNT
} vly_step_kind;

typedef struct vly_step {
    vly_step_kind kind;
    vly_span span;
    union {
        vly_dispatch dispatch;
        vly_check check;
        vly_print print;
        vly_save save;
        uint64_t pause_ns;
        size_t shown_program;
        const char *failure;
    };
    const void *detail; /* for the format's own reporter */
} vly_step;

/* Something without which the job is skipped: an ability such as "f64", or a device's extension or feature.
 */
typedef struct vly_need {
    const char *name;
    vly_span span;
} vly_need;

typedef struct vly_job {
    VLY_LIST(vly_need) needs;
    VLY_LIST(vly_resource) resources;
    VLY_LIST(vly_program) programs;
    VLY_LIST(vly_step) steps;
    const struct vly_heap *heap; /* job/root.h; may be NULL */
    size_t most_failed_checks;   /* the job ends with that many; 0: no limit */
} vly_job;

/* Holds the job to the rules of the model and to the limits, so that the executor may trust every index,
 * size and kind. Needs no device. */
vly_status vly_job_validate(const vly_job *job, vly_diags *diags);
/* Part of that: the range names a resource, and lies within it. */
vly_status vly_range_validate(const vly_job *job, vly_range range, vly_diags *diags, vly_span span);

/* Writes bytes `offset_bytes` onwards of the resource's first content. */
vly_status vly_resource_fill(const vly_resource *resource, uint64_t offset_bytes, void *out,
                             size_t size_bytes);

#endif
