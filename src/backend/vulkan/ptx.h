/* Built-in kernels in PTX, through VK_NVX_binary_import. See job/ptx.h. */
#ifndef VLY_BACKEND_VULKAN_PTX_H
#define VLY_BACKEND_VULKAN_PTX_H

#include "backend/vulkan/device.h"

#define VLY_VK_PTX_EXTENSION "VK_NVX_binary_import"

/* Whether the adapter has the chip and the driver that such kernels are written for. */
bool vly_vk_offers_ptx(const vly_vk_adapter *adapter, const VkPhysicalDeviceProperties *properties);
/* Whether the driver can compile any, on a device that has the extension. A container may lack that part. */
bool vly_vk_compiles_ptx(vly_vk_device *device);

vly_status vly_vk_ptx_init(vly_vk_device *device, vly_arena *scratch, const vly_shader_desc *desc,
                           vly_object *pipeline);
vly_status vly_vk_ptx_launch(vly_vk_device *device, const vly_device_dispatch *desc);
void vly_vk_ptx_destroy(vly_vk_device *device, const vly_vk_ptx_kernel *kernel);

#endif
