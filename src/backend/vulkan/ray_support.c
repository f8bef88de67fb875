#include "backend/vulkan/ray_support.h"

enum { DEFERRED, SCENES, PIPELINES, QUERIES, MAINTENANCE, EXTENSION_COUNT };

static const vly_vk_extension extensions[EXTENSION_COUNT] = {
    [DEFERRED] = {"VK_KHR_deferred_host_operations"},
    [SCENES] = {"VK_KHR_acceleration_structure", 0, 0, NULL, 1000150013,
                "accelerationStructure accelerationStructureCaptureReplay accelerationStructureIndirectBuild "
                "accelerationStructureHostCommands descriptorBindingAccelerationStructureUpdateAfterBind"},
    [PIPELINES] =
        {"VK_KHR_ray_tracing_pipeline", 0, 0, "SPV_KHR_ray_tracing", 1000347000,
         "rayTracingPipeline rayTracingPipelineShaderGroupHandleCaptureReplay "
         "rayTracingPipelineShaderGroupHandleCaptureReplayMixed rayTracingPipelineTraceRaysIndirect "
         "rayTraversalPrimitiveCulling"},
    [QUERIES] = {"VK_KHR_ray_query", 0, 0, "SPV_KHR_ray_query", 1000348013, "rayQuery"},
    [MAINTENANCE] = {"VK_KHR_ray_tracing_maintenance1", 0, 0, "SPV_KHR_ray_cull_mask", 1000386000,
                     "rayTracingMaintenance1 rayTracingPipelineTraceRaysIndirect2"},
};

static bool has_extension(const vly_vk_adapter *adapter, size_t row) {
    return vly_vk_has_extension(adapter, extensions[row].name);
}

static vly_status add_extension(vly_arena *arena, const vly_vk_instance *instance, vly_vk_adapter *adapter,
                                const vly_vk_extension *row, vly_vk_feature_struct *features,
                                vly_vk_ray_support *rays) {
    VLY_APPEND(arena, rays->extensions, row->name);
    if (row->spirv_extensions)
        VLY_TRY(vly_vk_offer(adapter, row->spirv_extensions));
    if (!row->features)
        return VLY_OK;
    features->type = (VkStructureType)row->feature_struct;
    VkPhysicalDeviceFeatures2 query = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, features};
    instance->vk.GetPhysicalDeviceFeatures2(adapter->handle, &query);
    features->next = rays->features;
    rays->features = features;
    return VLY_OK;
}

static void query_limits(const vly_vk_instance *instance, const vly_vk_adapter *adapter,
                         vly_vk_ray_support *rays) {
    rays->scenes.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR;
    rays->pipelines.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR;
    rays->scenes.pNext = has_extension(adapter, PIPELINES) ? &rays->pipelines : NULL;
    VkPhysicalDeviceProperties2 query = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &rays->scenes};
    instance->vk.GetPhysicalDeviceProperties2(adapter->handle, &query);
}

vly_status vly_vk_describe_rays(vly_arena *arena, const vly_vk_instance *instance, vly_vk_adapter *adapter) {
    /* From Vulkan 1.2 on, all else that the extensions depend on is core. */
    bool is_usable = adapter->version >= 2 && vly_vk_offers_any(adapter, "bufferDeviceAddress") &&
                     has_extension(adapter, DEFERRED) && has_extension(adapter, SCENES);
    vly_vk_ray_support *rays = VLY_NEW(arena, vly_vk_ray_support, 1);
    vly_vk_feature_struct *features = VLY_NEW(arena, vly_vk_feature_struct, EXTENSION_COUNT);
    VLY_TRY_ALLOC(rays && features);
    rays->features = adapter->features;
    for (size_t i = 0; i < adapter->extensions.count; i++)
        VLY_APPEND(arena, rays->extensions, adapter->extensions.items[i]);
    for (size_t i = 0; i < EXTENSION_COUNT; i++) {
        if (is_usable && has_extension(adapter, i))
            VLY_TRY(add_extension(arena, instance, adapter, &extensions[i], &features[i], rays));
        if (extensions[i].features)
            VLY_TRY(vly_vk_features_add(arena, adapter, extensions[i].features, features[i].values));
    }
    if (is_usable) {
        query_limits(instance, adapter, rays);
        adapter->rays = rays;
    }
    return VLY_OK;
}
