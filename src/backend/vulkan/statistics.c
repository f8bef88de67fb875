/* What the driver says of a compiled pipeline. */
#include "backend/vulkan/device.h"

bool vly_vk_keeps_statistics(const vly_vk_device *device) {
    return device->base.keeps_statistics && vly_vk_offers_any(device->adapter, "pipelineExecutableInfo");
}

static double value_of(const VkPipelineExecutableStatisticKHR *statistic) {
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return (double)statistic->value.u64;
    default:
        return statistic->value.f64;
    }
}

/* It is no statistic of the pipeline, but occupancy follows from the two together. */
static vly_status add_multiprocessor(const vly_vk_device *device, vly_arena *arena,
                                     vly_statistics *statistics) {
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV multiprocessor = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
    VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              .pNext = &multiprocessor};
    if (!vly_vk_offers_any(device->adapter, "VK_NV_shader_sm_builtins"))
        return VLY_OK;
    device->vk->GetPhysicalDeviceProperties2(device->adapter->handle, &properties);
    VLY_APPEND(arena, *statistics, (vly_statistic){"shaderWarpsPerSM", multiprocessor.shaderWarpsPerSM});
    return VLY_OK;
}

/* Of its first executable, which is the only one of a compute pipeline. */
vly_status vly_vk_pipeline_statistics(vly_device *base, vly_arena *arena, vly_object *pipeline,
                                      vly_statistics *statistics) {
    vly_vk_device *device = vly_vk_device_of(base);
    /* Of a kernel in PTX the driver says nothing, but its launch does. */
    if (pipeline->ptx.function)
        VLY_APPEND(arena, *statistics, (vly_statistic){"sharedMemBytes", pipeline->ptx.shared_bytes});
    if (!pipeline->has_statistics)
        return VLY_OK;
    PFN_vkGetPipelineExecutableStatisticsKHR get =
        (PFN_vkGetPipelineExecutableStatisticsKHR)device->vk->GetDeviceProcAddr(
            device->handle, "vkGetPipelineExecutableStatisticsKHR");
    VkPipelineExecutableInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                        .pipeline = pipeline->pipeline};
    uint32_t count = 0;
    const char *call = "vkGetPipelineExecutableStatisticsKHR";
    VLY_TRY(vly_vk_check(device, call, get(device->handle, &info, &count, NULL)));
    VkPipelineExecutableStatisticKHR *found = VLY_NEW(arena, VkPipelineExecutableStatisticKHR, count);
    VLY_TRY_ALLOC(found);
    for (uint32_t i = 0; i < count; i++)
        found[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    VLY_TRY(vly_vk_check(device, call, get(device->handle, &info, &count, found)));
    for (uint32_t i = 0; i < count; i++)
        VLY_APPEND(arena, *statistics, (vly_statistic){found[i].name, value_of(&found[i])});
    return count ? add_multiprocessor(device, arena, statistics) : VLY_OK;
}
