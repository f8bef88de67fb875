/* Vulkan's functions, found at run time. */
#ifndef VLY_BACKEND_VULKAN_LOADER_H
#define VLY_BACKEND_VULKAN_LOADER_H

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "base/diag.h"

/* clang-format off */
#define VLY_VK_GLOBAL_FUNCTIONS(X) \
    X(CreateInstance) X(EnumerateInstanceExtensionProperties) X(EnumerateInstanceLayerProperties) \
    X(EnumerateInstanceVersion)

#define VLY_VK_INSTANCE_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceImageFormatProperties) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties) \
    X(CreateDevice) X(GetDeviceProcAddr)

#define VLY_VK_DEBUG_FUNCTIONS(X) \
    X(CreateDebugUtilsMessengerEXT) X(DestroyDebugUtilsMessengerEXT) X(SetDebugUtilsObjectNameEXT)

#define VLY_VK_DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(GetDeviceQueue) X(QueueSubmit) \
    X(CreateFence) X(DestroyFence) X(ResetFences) X(WaitForFences) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) X(FlushMappedMemoryRanges) X(InvalidateMappedMemoryRanges) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) \
    X(CreateImage) X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory) \
    X(CreateBufferView) X(DestroyBufferView) X(CreateImageView) X(DestroyImageView) \
    X(CreateSampler) X(DestroySampler) X(CreateShaderModule) X(DestroyShaderModule) \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) \
    X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreateComputePipelines) X(DestroyPipeline) \
    X(CreateDescriptorPool) X(DestroyDescriptorPool) X(ResetDescriptorPool) \
    X(AllocateDescriptorSets) X(UpdateDescriptorSets) \
    X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) \
    X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) \
    X(CmdPipelineBarrier) X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch) \
    X(CreateGraphicsPipelines) X(CreateRenderPass) X(DestroyRenderPass) X(CreateFramebuffer) \
    X(DestroyFramebuffer) X(CmdBeginRenderPass) X(CmdEndRenderPass) X(CmdSetViewport) X(CmdSetScissor) \
    X(CmdBindVertexBuffers) X(CmdBindIndexBuffer) X(CmdDraw) X(CmdDrawIndexed) \
    X(CmdDrawMeshTasksEXT) /* NULL without VK_EXT_mesh_shader */ \
    X(CreateQueryPool) X(DestroyQueryPool) X(GetQueryPoolResults) X(CmdResetQueryPool) X(CmdWriteTimestamp) \
    X(GetBufferDeviceAddress) /* NULL before Vulkan 1.2 */ \
    /* NULL unless the device traces rays. */ \
    X(CreateAccelerationStructureKHR) X(DestroyAccelerationStructureKHR) \
    X(GetAccelerationStructureBuildSizesKHR) X(GetAccelerationStructureDeviceAddressKHR) \
    X(CmdBuildAccelerationStructuresKHR) X(CreateRayTracingPipelinesKHR) \
    X(GetRayTracingShaderGroupHandlesKHR) X(CmdTraceRaysKHR) \
    /* NULL unless it takes PTX. */ \
    X(CreateCuModuleNVX) X(DestroyCuModuleNVX) X(CreateCuFunctionNVX) X(DestroyCuFunctionNVX) \
    X(CmdCuLaunchKernelNVX)
/* clang-format on */

#define VLY_VK_DECLARE(name) PFN_vk##name name;
typedef struct vly_vk_functions {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    VLY_VK_GLOBAL_FUNCTIONS(VLY_VK_DECLARE)
    VLY_VK_INSTANCE_FUNCTIONS(VLY_VK_DECLARE)
    VLY_VK_DEBUG_FUNCTIONS(VLY_VK_DECLARE) /* NULL without VK_EXT_debug_utils */
    VLY_VK_DEVICE_FUNCTIONS(VLY_VK_DECLARE)
} vly_vk_functions;
#undef VLY_VK_DECLARE

vly_status vly_vk_load_global_functions(vly_vk_functions *vk, vly_diags *diags);
/* All are core in Vulkan 1.1, so none can be missing. */
void vly_vk_load_instance_functions(vly_vk_functions *vk, VkInstance instance, bool has_debug_utils);
void vly_vk_load_device_functions(vly_vk_functions *vk, VkDevice device);

#endif
