#include "backend/vulkan/ptx.h"

#include "job/ptx.h"
#include "shader/ptx.h"

/* The extension cannot be asked what it supports, and has no specification to hold a driver to. So this
 * admits only Hopper's range of PCI IDs, and no driver older than the one that the kernels have run on. */
bool vly_vk_offers_ptx(const vly_vk_adapter *adapter, const VkPhysicalDeviceProperties *properties) {
    enum {
        NVIDIA = 0x10DE,
        FIRST_HOPPER = 0x2300,
        LAST_HOPPER = 0x237F,
        OLDEST_DRIVER = 580,
        MAJOR_SHIFT = 22
    };
    return properties->vendorID == NVIDIA && properties->deviceID >= FIRST_HOPPER &&
           properties->deviceID <= LAST_HOPPER && properties->driverVersion >> MAJOR_SHIFT >= OLDEST_DRIVER &&
           adapter->version >= 2 && vly_vk_offers_any(adapter, "bufferDeviceAddress") &&
           vly_vk_has_extension(adapter, VLY_VK_PTX_EXTENSION);
}

static VkResult compile(vly_vk_device *device, const char *text, vly_vk_ptx_kernel *kernel) {
    VkCuModuleCreateInfoNVX module = {
        .sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX, .dataSize = strlen(text) + 1, .pData = text};
    VkCuFunctionCreateInfoNVX function = {.sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX,
                                          .pName = VLY_PTX_ENTRY};
    VkResult result = device->vk->CreateCuModuleNVX(device->handle, &module, NULL, &function.module);
    if (result != VK_SUCCESS)
        return result;
    kernel->module = function.module;
    VkCuFunctionNVX made;
    result = device->vk->CreateCuFunctionNVX(device->handle, &function, NULL, &made);
    if (result == VK_SUCCESS)
        kernel->function = made;
    return result;
}

void vly_vk_ptx_destroy(vly_vk_device *device, const vly_vk_ptx_kernel *kernel) {
    if (kernel->function)
        device->vk->DestroyCuFunctionNVX(device->handle, kernel->function, NULL);
    if (kernel->module)
        device->vk->DestroyCuModuleNVX(device->handle, kernel->module, NULL);
}

bool vly_vk_compiles_ptx(vly_vk_device *device) {
    vly_vk_ptx_kernel kernel = {0};
    VkResult result =
        compile(device, VLY_PTX_HEADING ".visible .entry " VLY_PTX_ENTRY "() { ret; }\n", &kernel);
    vly_vk_ptx_destroy(device, &kernel);
    return result == VK_SUCCESS;
}

vly_status vly_vk_ptx_init(vly_vk_device *device, vly_arena *scratch, const vly_shader_desc *desc,
                           vly_object *pipeline) {
    VLY_TRY(vly_vk_check_needs(device, desc));
    const char *text = vly_ptx_specialize(scratch, desc->code->bytes, desc->constants, desc->constant_count);
    VLY_TRY_ALLOC(text);
    pipeline->ptx.group_threads = desc->code->group_threads;
    pipeline->ptx.shared_bytes = desc->code->shared_bytes;
    return vly_vk_check(device, "compiling PTX", compile(device, text, &pipeline->ptx));
}

vly_status vly_vk_ptx_launch(vly_vk_device *device, const vly_device_dispatch *desc) {
    VkDeviceAddress addresses[VLY_PTX_BUFFERS] = {0};
    for (const vly_device_binding *b = desc->bindings; b < desc->bindings + desc->binding_count; b++)
        addresses[b->slot.binding] = vly_vk_buffer_address(device, b->views->object) + b->views->offset_bytes;
    const vly_vk_ptx_kernel *kernel = &desc->pipeline->ptx;
    const void *parameters[] = {addresses, desc->push_constants.data};
    VkCuLaunchInfoNVX launch = {
        .sType = VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
        .function = kernel->function,
        .gridDimX = desc->groups[0],
        .gridDimY = desc->groups[1],
        .gridDimZ = desc->groups[2],
        .blockDimX = kernel->group_threads,
        .blockDimY = 1,
        .blockDimZ = 1,
        .sharedMemBytes = kernel->shared_bytes,
        .paramCount = VLY_COUNTOF(parameters),
        .pParams = parameters,
    };
    VLY_TRY(vly_vk_begin_step(device, VLY_VK_DISPATCHING, false));
    device->vk->CmdCuLaunchKernelNVX(device->commands, &launch);
    return VLY_OK;
}
