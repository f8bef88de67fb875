/* The seam between the executor and an API. A back end offers primitives and never sees a job.
 *
 * Writes, dispatches and reads are queued, and take effect in order: the back end places the barriers.
 * One thread uses a device at a time. What a back end or its device lacks is VLY_UNSUPPORTED. */
#ifndef VLY_BACKEND_BACKEND_H
#define VLY_BACKEND_BACKEND_H

#include "job/target.h"
#include "shader/interface.h"
#include "vly/device.h"

/* What tests ask for by name, whatever the API. */
typedef enum vly_ability {
    VLY_CAN_FLOAT16 = 1 << 0,
    VLY_CAN_FLOAT64 = 1 << 1,
    VLY_CAN_INT16 = 1 << 2,
    VLY_CAN_INT64 = 1 << 3,
    VLY_CAN_INT64_SHARED_ATOMICS = 1 << 4,
    VLY_CAN_INT64_BUFFER_ATOMICS = 1 << 5,
    VLY_CAN_INT64_IMAGE_ATOMICS = 1 << 6,
    VLY_CAN_MESH_SHADERS = 1 << 7,
    VLY_CAN_ACCELERATION_STRUCTURES = 1 << 8,
    VLY_CAN_RAY_TRACING_PIPELINES = 1 << 9,
    VLY_CAN_RAY_QUERIES = 1 << 10,
} vly_ability;

/* These three carry the API's own names. */
typedef struct vly_feature {
    const char *name;
    bool supported;
} vly_feature;

typedef struct vly_extension {
    const char *name;
    uint32_t version;
} vly_extension;

typedef struct vly_layer {
    const char *name, *description;
    uint32_t spec_version, implementation_version;
} vly_layer;

/* The capability record of one device. */
typedef struct vly_caps {
    vly_device_info info;
    unsigned abilities;    /* vly_ability bits */
    bool has_timer;        /* its own clock, for start_timer */
    uint32_t shader_model; /* the newest that it takes, as 0x65; 0 if its code has none */
    bool offers_ptx;       /* to one who opens it for that; `hardware` then says whether it worked */
    vly_hardware hardware;
    VLY_LIST(vly_feature) features;
    VLY_LIST(vly_extension) extensions;
    VLY_LIST(vly_layer) layers; /* only from `list`: finding them would slow every start */
} vly_caps;

typedef VLY_LIST(vly_caps) vly_caps_list;

/* An open device. A back end's own struct starts with this. */
typedef struct vly_device {
    const struct vly_backend *backend;
    vly_caps caps;
    /* Set by the caller: a primitive that fails says why here, at this place. */
    vly_diags *diags;
    vly_span span;
    vly_text *output; /* what kernels print is appended here by the time that finish returns; may be NULL */
    bool keeps_statistics; /* of the pipelines that are made from now on, for pipeline_statistics */
    /* Set by the back end, which also reports each message of the validation layer as above. */
    unsigned validation_errors, validation_warnings;
    bool is_lost; /* only destroy and close still work */
} vly_device;

/* A buffer, an image, a sampler, a scene, a module or a pipeline. */
typedef struct vly_object vly_object;

typedef struct vly_open_desc {
    bool validate; /* VLY_UNAVAILABLE when the layer is missing */
    /* Picks one of the devices, or reports why none will do. */
    vly_status (*choose)(const void *user, const vly_caps_list *devices, vly_diags *diags, size_t *index);
    const void *user;
    bool traces_rays;        /* with `has_ray_devices`: scenes and ray-tracing pipelines will be asked for */
    bool wants_ptx;          /* where the device offers it */
    bool uses_compute_queue; /* where an API has the choice; such a queue cannot draw */
    bool checks_shaders; /* with `has_shader_checks`: the layer watches them as they run, and nothing else */
    bool captures;       /* with `begin_capture`; VLY_UNAVAILABLE when the tool is missing */
} vly_open_desc;

typedef struct vly_object_desc {
    const char *name; /* for layers and capture tools */
    vly_resource_kind kind;
    unsigned views;      /* a bit, 1 << kind, for each vly_view_kind that it will be bound as */
    uint64_t size_bytes; /* above 0, but for a sampler */
    vly_image_shape image;
    vly_sampler_state sampler;
} vly_object_desc;

typedef struct vly_view {
    vly_object *object;
    uint64_t offset_bytes, size_bytes; /* of a buffer */
} vly_view;

/* No two of a dispatch share a slot. */
typedef struct vly_device_binding {
    vly_span span; /* for what is unsupported about this binding */
    vly_slot slot;
    vly_view_kind kind;
    vly_texel_format format; /* of a typed buffer */
    vly_object *sampler;     /* for VLY_VIEW_IMAGE_WITH_SAMPLER */
    const vly_view *views;
    uint32_t view_count; /* 0 only for a kernel's null pointer, and for the two kinds below */
    bool writable;
    vly_slice value;
    uint64_t local_bytes;
    const vly_texel_format *formats; /* if not NULL, one for each view, in place of `format` */
    uint32_t stride_bytes;           /* of a structured buffer; 0 for a raw one */
} vly_device_binding;

typedef struct vly_shader_desc {
    vly_stage stage;
    const char *entry;
    const vly_code *code;
    vly_object *module; /* instead of the code, if the driver built it */
    const vly_shader_interface *interface;
    const vly_constant *constants;
    size_t constant_count;
    uint32_t wave_size; /* 0, or a size within the device's range that the shader must run at */
} vly_shader_desc;

typedef struct vly_pipeline_desc {
    const vly_shader_desc *shaders; /* at least one, all for one kind of pipeline */
    size_t shader_count;
    const vly_launch *launch; /* of every dispatch that will use it */
    /* The layout. Only each binding's slot, kind and view_count are read. */
    const vly_device_binding *bindings;
    size_t binding_count;
    uint32_t push_constant_bytes;       /* a multiple of 4 */
    const char *name;                   /* for layers and capture tools; by default the first entry */
    const struct vly_device_draw *draw; /* exactly for a raster pipeline: see backend/draw.h */
    const vly_ray_pipeline *rays;       /* exactly for a ray-tracing one; its groups index `shaders` */
    bool checks_bounds;                 /* out of a view's range, reads give 0 and writes vanish */
    /* With `takes_root_signatures`, in place of the bindings. It outlives the pipeline. */
    const struct vly_root_signature *root_signature;
} vly_pipeline_desc;

static inline vly_pipeline_kind vly_pipeline_kind_of(const vly_pipeline_desc *desc) {
    return vly_stages[desc->shaders[0].stage].pipeline;
}

/* The executor has held the group size and count to the limits in vly_device_info. */
typedef struct vly_device_dispatch {
    vly_object *pipeline;
    const vly_device_binding *bindings; /* as in the pipeline's layout, in that order */
    size_t binding_count;
    vly_slice push_constants; /* of the layout's size */
    uint32_t groups[3];
    /* For a module's kernel, in place of the groups. Its dimensions are set, and its threads are at least 1
     * on all three axes; `local` likewise, and then divides them, or is all 0 for the driver to choose. */
    const vly_launch *launch;
    const struct vly_device_draw *draw; /* as for the pipeline, with its objects */
    /* For a ray-tracing pipeline, whose `groups` are rays and may be 0. It has a ray generation record. */
    const vly_trace *trace;
    const struct vly_device_root *root; /* for a root signature or a heap: see backend/root.h */
} vly_device_dispatch;

/* On the host, and checked: no index is out of range, and no box inside out. */
typedef struct vly_geometry_data {
    vly_slice elements; /* packed whatever the geometry's stride: vertices of three floats, or boxes */
    vly_slice indices;
} vly_geometry_data;

typedef struct vly_scene_desc {
    const char *name;
    const vly_scene *scene;        /* it may be empty; the resources that it names are not read */
    const vly_geometry_data *data; /* by geometry */
    vly_object *const *bottoms;    /* by instance; they live as long as the result is used */
} vly_scene_desc;

/* A program in a form that the driver builds itself. */
typedef struct vly_build_desc {
    const vly_program *program;   /* its sources, options, defines, constants and is_library are read */
    vly_code code;                /* the format says which; the bytes are SPIR-V's */
    vly_object *const *libraries; /* built before; one for each of the program's */
} vly_build_desc;

/* Under the API's or the driver's own name. */
typedef struct vly_statistic {
    const char *name;
    double value;
} vly_statistic;

typedef VLY_LIST(vly_statistic) vly_statistics;

/* Descs are borrowed for the call. */
typedef struct vly_backend {
    const char *name;             /* "vulkan" */
    vly_code_format code;         /* its own: what a compiler should produce for it */
    unsigned accepts;             /* a bit, 1 << format, for each vly_code_format that it takes */
    bool takes_root_signatures;   /* and all else of job/root.h; otherwise the plan makes bindings of them */
    bool validates_whole_process; /* so its other devices must close before one that validates opens */
    bool has_ray_devices;         /* rays slow down opening a device, so they get one of their own */
    bool has_shader_checks;       /* its validation layer can do GPU-assisted checks */

    /* Both are VLY_UNAVAILABLE, with the cause and a remedy, without a loader or a driver. */
    vly_status (*list)(vly_arena *arena, vly_diags *diags, vly_caps_list *devices);
    vly_status (*open)(const vly_open_desc *desc, vly_diags *diags, vly_device **device);
    void (*close)(vly_device *device);

    /* A new buffer or image holds nothing usable until it is written. */
    vly_status (*object_create)(vly_device *device, const vly_object_desc *desc, vly_object **object);
    /* Only with `takes_root_signatures`: the GPU address of a buffer or a scene. */
    uint64_t (*address)(vly_device *device, vly_object *object);
    /* Only with VLY_CAN_ACCELERATION_STRUCTURES. It may finish what is queued. */
    vly_status (*scene_build)(vly_device *device, const vly_scene_desc *desc, vly_object **scene);
    /* These two are NULL unless the driver builds programs. The build log goes to the diagnostics, located
     * in the sources; an error in it is VLY_COMPILE_ERROR. A NULL entry means the module's only kernel. */
    vly_status (*module_build)(vly_device *device, const vly_build_desc *desc, vly_object **module);
    vly_status (*module_inspect)(vly_device *device, vly_arena *arena, vly_object *module, const char *entry,
                                 vly_shader_interface *interface);
    /* Refuses code that needs what the device lacks before the driver sees it. */
    vly_status (*pipeline_create)(vly_device *device, const vly_pipeline_desc *desc, vly_object **pipeline);
    /* That refusal alone, for one shader. Without it, no tuned kernel is chosen. */
    vly_status (*shader_check)(vly_device *device, const vly_shader_desc *desc);
    /* Only while nothing is queued. NULL is allowed. */
    void (*destroy)(vly_device *device, vly_object *object);

    /* Both cover a whole buffer or image. An upload that fails gives its status, and says nothing.
     * `out` is filled by the time that finish returns. */
    vly_status (*write)(vly_device *device, vly_object *object, vly_generator upload);
    vly_status (*read)(vly_device *device, vly_object *object, void *out);
    vly_status (*dispatch)(vly_device *device, const vly_device_dispatch *desc);
    /* Runs what is queued, and waits. Nothing is queued afterwards, even if it fails. */
    vly_status (*finish)(vly_device *device);
    /* Only with `has_timer`. Each finishes first; the time is what the device spent on the work in between.
     */
    vly_status (*start_timer)(vly_device *device);
    vly_status (*stop_timer)(vly_device *device, double *elapsed_ns);
    /* May be NULL. While the timer runs, queues the taking of the time since the last lap, or the start. That
     * is stored by the time that finish returns, and no longer counts for stop_timer. */
    vly_status (*lap_timer)(vly_device *device, double *elapsed_ns);
    /* These two serve benchmarks, and may be NULL. A copy is queued, between whole buffers of one size. The
     * statistics are what the driver says of a pipeline's registers and memory, which may be nothing. */
    vly_status (*copy)(vly_device *device, vly_object *from, vly_object *to);
    vly_status (*pipeline_statistics)(vly_device *device, vly_arena *arena, vly_object *pipeline,
                                      vly_statistics *statistics);
    /* Drops what is queued, after a failure. */
    void (*abandon)(vly_device *device);
    /* These two may be NULL. What the device does in between goes to a file, for a graphics debugger. */
    void (*begin_capture)(vly_device *device);
    vly_status (*end_capture)(vly_device *device, const char *path);
} vly_backend;

extern const vly_backend vly_backend_vulkan, vly_backend_opencl, vly_backend_d3d12;

#endif
