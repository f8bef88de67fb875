/* Describes physical devices. */
#include "backend/vulkan/ptx.h"
#include "backend/vulkan/ray_support.h"

enum { MOST_QUEUE_FAMILIES = 32 };

typedef struct properties {
    VkPhysicalDeviceProperties2 core;
    VkPhysicalDeviceSubgroupProperties waves;
    VkPhysicalDeviceMaintenance3Properties allocations;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceFloatControlsProperties float_controls;
    VkPhysicalDeviceSubgroupSizeControlProperties wave_sizes;
} properties;

static const char float_control_names[] =
    "shaderSignedZeroInfNanPreserveFloat16 shaderSignedZeroInfNanPreserveFloat32 "
    "shaderSignedZeroInfNanPreserveFloat64 "
    "shaderDenormPreserveFloat16 shaderDenormPreserveFloat32 shaderDenormPreserveFloat64 "
    "shaderDenormFlushToZeroFloat16 shaderDenormFlushToZeroFloat32 shaderDenormFlushToZeroFloat64 "
    "shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32 shaderRoundingModeRTEFloat64 "
    "shaderRoundingModeRTZFloat16 shaderRoundingModeRTZFloat32 shaderRoundingModeRTZFloat64";

/* In the order of their bits. */
static const char *const wave_operations[] = {
    "VK_SUBGROUP_FEATURE_BASIC_BIT",          "VK_SUBGROUP_FEATURE_VOTE_BIT",
    "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",     "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",        "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
    "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",      "VK_SUBGROUP_FEATURE_QUAD_BIT",
    "VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV",
};

/* Each follows from a feature, or from an extension that the device has, enabled or not. */
static const struct {
    const char *name;
    vly_ability ability;
} abilities[] = {
    {"shaderFloat16", VLY_CAN_FLOAT16},
    {"shaderFloat64", VLY_CAN_FLOAT64},
    {"shaderInt16", VLY_CAN_INT16},
    {"shaderInt64", VLY_CAN_INT64},
    {"shaderSharedInt64Atomics", VLY_CAN_INT64_SHARED_ATOMICS},
    {"shaderBufferInt64Atomics", VLY_CAN_INT64_BUFFER_ATOMICS},
    {"shaderImageInt64Atomics", VLY_CAN_INT64_IMAGE_ATOMICS},
    {"VK_EXT_mesh_shader", VLY_CAN_MESH_SHADERS},
    {"accelerationStructure", VLY_CAN_ACCELERATION_STRUCTURES},
    {"rayTracingPipeline", VLY_CAN_RAY_TRACING_PIPELINES},
    {"rayQuery", VLY_CAN_RAY_QUERIES},
};

/* One that can also draw is preferred, since only such a queue may copy to a depth image. */
static bool choose_queue_family(const vly_vk_functions *vk, vly_vk_adapter *adapter) {
    static const VkQueueFlags choices[] = {VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT,
                                           VK_QUEUE_COMPUTE_BIT};
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES;
    vk->GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (size_t i = 0; i < VLY_COUNTOF(choices); i++) {
        for (adapter->queue_family = 0; adapter->queue_family < count; adapter->queue_family++) {
            adapter->timestamp_bits = families[adapter->queue_family].timestampValidBits;
            adapter->can_draw = choices[i] & VK_QUEUE_GRAPHICS_BIT;
            if ((families[adapter->queue_family].queueFlags & choices[i]) == choices[i])
                return true;
        }
    }
    return false;
}

static vly_status list_extensions(vly_arena *arena, const vly_vk_functions *vk, vly_diags *diags,
                                  vly_vk_adapter *adapter) {
    static const char call[] = "vkEnumerateDeviceExtensionProperties";
    uint32_t count = 0;
    VLY_TRY(vly_vk_report(diags, VLY_NOWHERE, call,
                          vk->EnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, NULL)));
    VkExtensionProperties *found = VLY_NEW(arena, VkExtensionProperties, count);
    VLY_TRY_ALLOC(found);
    VLY_TRY(vly_vk_report(diags, VLY_NOWHERE, call,
                          vk->EnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, found)));
    for (uint32_t i = 0; i < count; i++)
        VLY_APPEND(arena, adapter->caps.extensions,
                   (vly_extension){found[i].extensionName, found[i].specVersion});
    return VLY_OK;
}

static void query_properties(const vly_vk_functions *vk, const vly_vk_adapter *adapter, properties *p) {
    const struct {
        void *link;
        VkStructureType type;
        const char *extension;
    } links[] = {
        {&p->waves, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES},
        {&p->allocations, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES},
        {&p->driver, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, "VK_KHR_driver_properties"},
        {&p->float_controls, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES,
         "VK_KHR_shader_float_controls"},
        {&p->wave_sizes, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES,
         "VK_EXT_subgroup_size_control"},
    };
    p->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
    for (size_t i = 0; i < VLY_COUNTOF(links); i++) {
        if (links[i].extension && !vly_vk_offers_any(adapter, links[i].extension))
            continue;
        memcpy(links[i].link, &(VkBaseOutStructure){links[i].type, p->core.pNext},
               sizeof(VkBaseOutStructure));
        p->core.pNext = links[i].link;
    }
    vk->GetPhysicalDeviceProperties2(adapter->handle, &p->core);
}

static vly_device_kind kind_of(VkPhysicalDeviceType type) {
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
        return VLY_DEVICE_DISCRETE;
    if (type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU)
        return VLY_DEVICE_INTEGRATED;
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? VLY_DEVICE_SOFTWARE : VLY_DEVICE_VIRTUAL;
}

static uint64_t largest_device_heap(const VkPhysicalDeviceMemoryProperties *memory) {
    uint64_t largest = 0;
    for (uint32_t i = 0; i < memory->memoryHeapCount; i++) {
        if (memory->memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            largest = VLY_MAX(largest, memory->memoryHeaps[i].size);
    }
    return largest;
}

/* The strings stay in `p`. */
static void describe_device(vly_vk_adapter *adapter, const properties *p) {
    const VkPhysicalDeviceProperties *core = &p->core.properties;
    vly_device_info *info = &adapter->caps.info;
    *info = (vly_device_info){
        .api = vly_backend_vulkan.name,
        .name = core->deviceName,
        .driver = p->driver.driverName,
        .driver_version = p->driver.driverInfo,
        .kind = kind_of(core->deviceType),
        .api_major = VK_API_VERSION_MAJOR(core->apiVersion),
        .api_minor = VK_API_VERSION_MINOR(core->apiVersion),
        .vendor_id = core->vendorID,
        .device_id = core->deviceID,
        .max_group_threads = core->limits.maxComputeWorkGroupInvocations,
        .max_shared_bytes = core->limits.maxComputeSharedMemorySize,
        .max_buffer_bytes = core->limits.maxStorageBufferRange,
        .memory_bytes = largest_device_heap(&adapter->memory),
    };
    memcpy(info->max_group_size, core->limits.maxComputeWorkGroupSize, sizeof info->max_group_size);
    memcpy(info->max_group_count, core->limits.maxComputeWorkGroupCount, sizeof info->max_group_count);
    adapter->limits = core->limits;
    adapter->max_allocation_bytes = VLY_MIN(p->allocations.maxMemoryAllocationSize, info->memory_bytes);
}

static vly_status describe_waves(vly_vk_adapter *adapter, const properties *p) {
    vly_device_info *info = &adapter->caps.info;
    info->wave_size = info->min_wave_size = info->max_wave_size = p->waves.subgroupSize;
    adapter->wave_stages = adapter->quad_stages = p->waves.supportedStages;
    if (!p->waves.quadOperationsInAllStages)
        adapter->quad_stages &= VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    adapter->has_one_wave_size = p->wave_sizes.minSubgroupSize == p->wave_sizes.maxSubgroupSize;
    if (vly_vk_offers_any(adapter, "subgroupSizeControl") &&
        (p->wave_sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)) {
        info->min_wave_size = p->wave_sizes.minSubgroupSize;
        info->max_wave_size = p->wave_sizes.maxSubgroupSize;
        adapter->max_waves_per_group = p->wave_sizes.maxComputeWorkgroupSubgroups;
    }
    for (size_t bit = 0; bit < VLY_COUNTOF(wave_operations); bit++) {
        if (p->waves.supportedOperations >> bit & 1)
            VLY_TRY(vly_vk_offer(adapter, wave_operations[bit]));
    }
    return VLY_OK;
}

static void describe_abilities(vly_vk_adapter *adapter) {
    for (size_t i = 0; i < VLY_COUNTOF(abilities); i++) {
        if (vly_vk_offers_any(adapter, abilities[i].name) || vly_vk_has_extension(adapter, abilities[i].name))
            adapter->caps.abilities |= (unsigned)abilities[i].ability;
    }
}

static vly_status describe(vly_arena *arena, const vly_vk_instance *instance, vly_diags *diags,
                           vly_vk_adapter *adapter) {
    VLY_TRY(list_extensions(arena, &instance->vk, diags, adapter));
    VLY_TRY(vly_vk_features_query(arena, instance, adapter));
    VLY_TRY(vly_vk_describe_rays(arena, instance, adapter));
    properties *p = VLY_NEW(arena, properties, 1);
    VLY_TRY_ALLOC(p);
    query_properties(&instance->vk, adapter, p);
    instance->vk.GetPhysicalDeviceMemoryProperties(adapter->handle, &adapter->memory);
    describe_device(adapter, p);
    describe_abilities(adapter);
    VLY_TRY(describe_waves(adapter, p));
    VLY_TRY(vly_vk_describe_hardware(arena, instance, adapter));

    VkBool32 float_controls[15];
    size_t first = offsetof(VkPhysicalDeviceFloatControlsProperties, shaderSignedZeroInfNanPreserveFloat16);
    memcpy(float_controls, (const char *)&p->float_controls + first, sizeof float_controls);
    return vly_vk_features_add(arena, adapter, float_control_names, float_controls);
}

vly_status vly_vk_adapters_list(vly_arena *arena, const vly_vk_instance *instance, vly_diags *diags,
                                vly_vk_adapters *adapters) {
    enum { MOST_DEVICES = 256 };
    VkPhysicalDevice handles[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VkResult result = instance->vk.EnumeratePhysicalDevices(instance->handle, &count, handles);
    if (result < 0)
        return vly_vk_report_no_driver(diags, vly_vk_result_name(result));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties core;
        instance->vk.GetPhysicalDeviceProperties(handles[i], &core);
        vly_vk_adapter adapter = {
            .handle = handles[i],
            .caps = instance->shared_caps,
            .version = VLY_MIN(VK_API_VERSION_MINOR(core.apiVersion), instance->version),
            .offers = {.arena = arena},
        };
        if (adapter.version < 1 || !choose_queue_family(&instance->vk, &adapter))
            continue;
        VLY_TRY(describe(arena, instance, diags, &adapter));
        adapter.caps.has_timer = adapter.timestamp_bits > 0 && core.limits.timestampPeriod > 0;
        adapter.caps.offers_ptx = vly_vk_offers_ptx(&adapter, &core);
        adapter.caps.info.index = (uint32_t)adapters->count;
        VLY_APPEND(arena, *adapters, adapter);
    }
    if (adapters->count == 0)
        return vly_vk_report_no_driver(diags, "none runs compute shaders under Vulkan 1.1 or later");
    return VLY_OK;
}
