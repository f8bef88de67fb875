/* An open device and its objects. */
#ifndef VLY_BACKEND_VULKAN_DEVICE_H
#define VLY_BACKEND_VULKAN_DEVICE_H

#include "backend/vulkan/adapter.h"

typedef struct vly_vk_block vly_vk_block;

typedef struct vly_vk_ptx_kernel {
    VkCuModuleNVX module;
    VkCuFunctionNVX function;
    uint32_t group_threads, shared_bytes;
} vly_vk_ptx_kernel;

/* Only the members of its own kind are set. */
struct vly_object {
    vly_object_desc desc; /* without the name */
    vly_vk_block *block;
    bool is_written;
    uint64_t write_step; /* in which it was last written */

    VkBuffer buffer;
    uint64_t padded_bytes;
    VkBufferUsageFlags own_usage; /* of a buffer that the back end makes for itself */

    VkAccelerationStructureKHR scene; /* which lies in `buffer` */
    VkDeviceAddress scene_address;

    VkImage image;
    VkImageSubresourceRange all_mips;
    VkImageView sampled_view, storage_view; /* the second has mip 0 alone, and is also drawn to */

    VkSampler sampler;

    const struct vly_vk_pipeline_type *type;
    VkShaderStageFlags stages;
    VkPipeline pipeline;
    VkPipelineLayout layout;
    VkRenderPass render_pass;
    VkDescriptorSetLayout *set_layouts;
    uint32_t set_count, descriptor_count;
    bool starts_batch, has_statistics;
    struct vly_vk_tables *tables;

    vly_vk_ptx_kernel ptx; /* in place of a pipeline */
};

/* Commands run in steps, with a barrier between each two. */
typedef enum vly_vk_step_kind {
    VLY_VK_IDLE,
    VLY_VK_WRITING,
    VLY_VK_DISPATCHING,
    VLY_VK_OTHER_WORK, /* drawing, tracing rays, building scenes: its barriers cover every stage */
    VLY_VK_READING
} vly_vk_step_kind;

typedef struct vly_vk_read_back {
    void *out;
    const void *staged;
    size_t size_bytes;
} vly_vk_read_back;

/* What is queued. Submitting or abandoning it leaves all zero. */
typedef struct vly_vk_batch {
    vly_vk_step_kind step_kind;
    uint64_t staged_bytes;
    uint32_t set_count, descriptor_count;
    VLY_LIST(vly_vk_read_back) read_backs;
    VLY_LIST(VkBufferView) buffer_views;
    VLY_LIST(VkFramebuffer) framebuffers;
    VLY_LIST(vly_object *) first_writes;
    VLY_LIST(double *) laps;
} vly_vk_batch;

/* The size of the first block and the first staging buffer. lavapipe keeps memory in a file, where touching
 * one page of a large allocation reads megabytes ahead: a sixth of a small job's time. */
#define VLY_VK_FIRST_MEMORY_BYTES ((uint64_t)256 << 10)

typedef struct vly_vk_staging {
    VkBuffer buffer;
    VkDeviceMemory memory;
    char *bytes;
    uint64_t size_bytes;
    bool is_coherent;
} vly_vk_staging;

typedef struct vly_vk_timer {
    VkQueryPool pool;
    bool is_running;
    uint64_t ticks;
} vly_vk_timer;

typedef struct vly_vk_device {
    vly_device base;
    vly_arena *arena, *batch_arena;
    vly_vk_instance instance;
    const vly_vk_functions *vk;
    const vly_vk_adapter *adapter;
    VkDevice handle;
    bool traces_rays; /* what the adapter has for that is enabled */
    bool takes_ptx;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    uint64_t step;
    vly_vk_step_kind last_step_kind; /* also across batches */
    vly_vk_batch batch;
    /* These are made on first use. */
    vly_vk_block *blocks;
    vly_vk_staging staging;
    vly_vk_timer timer;
    VkDescriptorPool descriptor_pool;
    uint32_t descriptor_capacity;
    const struct vly_renderdoc *renderdoc; /* if it was opened for captures */
} vly_vk_device;

/* What differs between the kinds of pipeline. */
typedef struct vly_vk_pipeline_type {
    VkPipelineBindPoint bind_point;
    vly_vk_step_kind step_kind;
    /* Refuses what the device lacks, before the driver sees any of it. May be NULL. */
    vly_status (*check)(vly_vk_device *device, const vly_pipeline_desc *desc);
    /* `stages` has one for each of the desc's shaders, and the pipeline has its layout. */
    vly_status (*create)(vly_vk_device *device, vly_arena *scratch, const vly_pipeline_desc *desc,
                         const VkPipelineShaderStageCreateInfo *stages, vly_object *pipeline);
    /* Before the dispatch's step begins, so it may write objects and finish the batch. May be NULL. */
    vly_status (*prepare)(vly_vk_device *device, const vly_device_dispatch *desc);
    /* With the pipeline, its sets and its push constants bound. */
    vly_status (*record)(vly_vk_device *device, const vly_device_dispatch *desc);
} vly_vk_pipeline_type;

extern const vly_vk_pipeline_type vly_vk_compute, vly_vk_raster;

static inline vly_vk_device *vly_vk_device_of(vly_device *device) {
    return (vly_vk_device *)device;
}

static inline bool vly_vk_has_view(const vly_object_desc *desc, vly_view_kind kind) {
    return desc->views >> kind & 1;
}

/* Calls a function of the device that returns a VkResult, and gives a status. */
#define VLY_VK_CALL(device, function, ...)                                                                   \
    vly_vk_check(device, "vk" #function, (device)->vk->function(__VA_ARGS__))
#define vly_vk_unsupported(device, ...)                                                                      \
    vly_unsupported((device)->base.diags, (device)->base.span, __VA_ARGS__)

/* device.c */
vly_status vly_vk_check(vly_vk_device *device, const char *call, VkResult result);
vly_status vly_vk_require_alive(vly_vk_device *device);
void vly_vk_set_name(vly_vk_device *device, VkObjectType type, uint64_t handle, const char *name);

/* memory.c */
vly_status vly_vk_memory_allocate(vly_vk_device *device, const VkMemoryRequirements *needs,
                                  vly_object *object, VkDeviceMemory *memory, uint64_t *offset_bytes);
void vly_vk_memory_release(vly_vk_device *device, vly_vk_block *block);
/* Replaces device->staging, which the batch must not be using. */
vly_status vly_vk_staging_create(vly_vk_device *device, uint64_t size_bytes);
void vly_vk_memory_destroy(vly_vk_device *device);

/* format.c. VLY_UNSUPPORTED unless the format serves each of the views, given as in vly_object_desc. */
vly_status vly_vk_format_choose(vly_vk_device *device, vly_texel_format texel, unsigned views, vly_span span,
                                VkFormat *format);

/* buffer.c, image.c and sampler.c fill in a new object, which the caller destroys if they fail. */
vly_status vly_vk_buffer_init(vly_vk_device *device, const vly_object_desc *desc, vly_object *object);
vly_status vly_vk_image_init(vly_vk_device *device, const vly_object_desc *desc, vly_object *object);
vly_status vly_vk_sampler_init(vly_vk_device *device, const vly_object_desc *desc, vly_object *object);

/* buffer.c. Only for one that the back end finds by address, which is any on a device that takes PTX. */
VkDeviceAddress vly_vk_buffer_address(vly_vk_device *device, const vly_object *buffer);

/* object.c */
vly_status vly_vk_object_create(vly_device *base, const vly_object_desc *desc, vly_object **object);
void vly_vk_destroy(vly_device *base, vly_object *object);

/* needs.c and layout.c */
vly_status vly_vk_check_needs(vly_vk_device *device, const vly_shader_desc *desc);
vly_status vly_vk_layout_init(vly_vk_device *device, vly_arena *scratch, const vly_pipeline_desc *desc,
                              vly_object *pipeline);
extern const VkDescriptorType vly_vk_descriptor_types[VLY_VIEW_ACCELERATION_STRUCTURE + 1];

/* stages.c. The caller destroys the stage's module. */
extern const VkShaderStageFlagBits vly_vk_stage_bits[VLY_STAGE_COUNT];
vly_status vly_vk_stage_create(vly_vk_device *device, vly_arena *scratch, const vly_shader_desc *desc,
                               vly_object *pipeline, VkPipelineShaderStageCreateInfo *stage);

/* bounds.c. Makes the stage's accesses out of range harmless, or is VLY_UNSUPPORTED. */
vly_status vly_vk_check_bounds(vly_vk_device *device, vly_arena *scratch,
                               VkPipelineShaderStageCreateInfo *stage);

/* pipeline.c */
vly_status vly_vk_pipeline_create(vly_device *base, const vly_pipeline_desc *desc, vly_object **pipeline);

/* commands.c */
vly_status vly_vk_commands_create(vly_vk_device *device);
/* Makes device->commands ready for a command. With `may_join`, it needs no barrier after its own kind. */
vly_status vly_vk_begin_step(vly_vk_device *device, vly_vk_step_kind kind, bool may_join);
vly_status vly_vk_finish(vly_device *base);
void vly_vk_abandon(vly_device *base);

/* timer.c. While the timer runs, the last three open a batch, close it, and count it once it has run. */
vly_status vly_vk_start_timer(vly_device *base);
vly_status vly_vk_stop_timer(vly_device *base, double *elapsed_ns);
vly_status vly_vk_lap_timer(vly_device *base, double *elapsed_ns);
void vly_vk_stamp_start(vly_vk_device *device);
void vly_vk_stamp_end(vly_vk_device *device);
vly_status vly_vk_add_stamps(vly_vk_device *device);

/* capture.c */
vly_status vly_vk_capture_open(vly_vk_device *device);
/* RenderDoc shows a device without bufferDeviceAddressCaptureReplay, such as lavapipe, as Vulkan 1.2. SPIR-V
 * 1.6 is then marked as 1.5; the capabilities that it declares are checked as ever. */
bool vly_vk_capture_lowers_spirv(const vly_vk_device *device);
vly_status vly_vk_capture_adapt(const vly_vk_device *device, vly_arena *scratch, vly_slice *code);
void vly_vk_begin_capture(vly_device *base);
vly_status vly_vk_end_capture(vly_device *base, const char *path);

/* statistics.c */
bool vly_vk_keeps_statistics(const vly_vk_device *device);
vly_status vly_vk_pipeline_statistics(vly_device *base, vly_arena *arena, vly_object *pipeline,
                                      vly_statistics *statistics);

/* transfer.c */
vly_status vly_vk_copy(vly_device *base, vly_object *from, vly_object *to);
vly_status vly_vk_write(vly_device *base, vly_object *object, vly_generator upload);
vly_status vly_vk_read(vly_device *base, vly_object *object, void *out);
/* Zeroes a buffer or an image that was never written, whose memory holds what an earlier job left. */
vly_status vly_vk_ensure_written(vly_vk_device *device, vly_object *object);

/* descriptors.c. The sets last as long as the batch, which this may first have to finish. */
vly_status vly_vk_descriptors_create(vly_vk_device *device, const vly_device_dispatch *desc,
                                     VkDescriptorSet **sets);

/* dispatch.c */
vly_status vly_vk_dispatch(vly_device *base, const vly_device_dispatch *desc);

#endif
