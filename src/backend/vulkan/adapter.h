/* The instance and its physical devices: all that is known before a device is opened. */
#ifndef VLY_BACKEND_VULKAN_ADAPTER_H
#define VLY_BACKEND_VULKAN_ADAPTER_H

#include "backend/backend.h"
#include "backend/vulkan/loader.h"
#include "base/names.h"

#define VLY_VK_VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"
#define VLY_VK_CAPTURE_LAYER "VK_LAYER_RENDERDOC_Capture"

/* A version is given by its minor number: 3 is Vulkan 1.3. */
typedef struct vly_vk_instance {
    vly_vk_functions vk;
    VkInstance handle;
    VkDebugUtilsMessengerEXT messenger;
    uint32_t version;
    uint32_t newest_header; /* the revision of Vulkan that a loaded layer knows, else UINT32_MAX */
    vly_caps shared_caps;   /* the layers, which all devices have in common */
} vly_vk_instance;

/* Every struct of features has this shape, so none needs its type from the headers. */
typedef struct vly_vk_feature_struct {
    VkStructureType type;
    void *next;
    VkBool32 values[sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32)]; /* the longest */
} vly_vk_feature_struct;

typedef struct vly_vk_adapter {
    VkPhysicalDevice handle;
    vly_caps caps;
    uint32_t version; /* the lower of the device's and the instance's */
    uint32_t queue_family;
    bool can_draw;
    uint32_t timestamp_bits; /* of that family; 0 without timestamps */
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    uint64_t max_allocation_bytes;
    uint32_t max_waves_per_group; /* when a wave size is required; 0 if none can be */
    bool has_one_wave_size;
    VkShaderStageFlags wave_stages, quad_stages; /* that have those operations */
    /* What opening it enables. */
    vly_strings extensions;
    vly_vk_feature_struct *features;
    /* What shaders can then rely on, by name: features, float controls, subgroup operations, and the
     * extensions of Vulkan and of SPIR-V, those that have become core included. */
    vly_name_map offers;
    const struct vly_vk_ray_support *rays; /* or NULL */
} vly_vk_adapter;

typedef VLY_LIST(vly_vk_adapter) vly_vk_adapters;

/* instance.c. Without a `desc` it is for listing. A validation layer reports to `listener`. Destroy the
 * instance even if creating it fails. */
vly_status vly_vk_instance_create(vly_arena *arena, const vly_open_desc *desc, vly_device *listener,
                                  vly_diags *diags, vly_vk_instance *instance);
void vly_vk_instance_destroy(vly_vk_instance *instance);
vly_status vly_vk_report_no_driver(vly_diags *diags, const char *cause);

/* validation.c */
typedef struct vly_vk_validation {
    VkDebugUtilsMessengerCreateInfoEXT messenger;
    const char *extension; /* the layer's, which `settings` needs */
    const void *settings;  /* for the instance's chain */
} vly_vk_validation;

vly_status vly_vk_validation_prepare(vly_arena *arena, const vly_vk_functions *vk, vly_device *listener,
                                     bool checks_shaders, vly_vk_validation *validation);

/* adapter.c. Those that can run compute shaders under Vulkan 1.1: at least one, or VLY_UNAVAILABLE. */
vly_status vly_vk_adapters_list(vly_arena *arena, const vly_vk_instance *instance, vly_diags *diags,
                                vly_vk_adapters *adapters);

/* hardware.c */
vly_status vly_vk_describe_hardware(vly_arena *arena, const vly_vk_instance *instance,
                                    vly_vk_adapter *adapter);

/* features.c. These take names separated by spaces, which must outlive the adapter. */
vly_status vly_vk_features_query(vly_arena *arena, const vly_vk_instance *instance, vly_vk_adapter *adapter);
vly_status vly_vk_features_add(vly_arena *arena, vly_vk_adapter *adapter, const char *names,
                               const VkBool32 *values);
vly_status vly_vk_offer(vly_vk_adapter *adapter, const char *names);
bool vly_vk_offers_any(const vly_vk_adapter *adapter, const char *names);
/* One name: whether the device lists it, enabled or not. */
bool vly_vk_has_extension(const vly_vk_adapter *adapter, const char *name);

/* extensions.c: a version of Vulkan or an extension, and what comes with it. */
typedef struct vly_vk_extension {
    const char *name;      /* NULL for a version */
    uint32_t core_version; /* for an extension, 0 unless it was promoted */
    uint32_t first_header; /* the revision that added it, where a supported layer may be older */
    const char *spirv_extensions;
    uint32_t feature_struct; /* its VkStructureType */
    const char *features;    /* that struct's members, in order */
} vly_vk_extension;

extern const vly_vk_extension vly_vk_extensions[];
extern const size_t vly_vk_extension_count;

/* bounds.c. Once the features are known, takes those of robustness2 out of what is enabled. */
void vly_vk_limit_robustness(vly_vk_adapter *adapter);

/* result.c */
const char *vly_vk_result_name(VkResult result);
/* Reports any failure as VLY_DEVICE_FAULT. */
vly_status vly_vk_report(vly_diags *diags, vly_span span, const char *call, VkResult result);

#endif
