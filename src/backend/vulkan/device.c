/* Listing, opening and closing devices. */
#include "backend/vulkan/ptx.h"
#include "backend/vulkan/rays.h"

vly_status vly_vk_check(vly_vk_device *device, const char *call, VkResult result) {
    device->base.is_lost |= result == VK_ERROR_DEVICE_LOST;
    return vly_vk_report(device->base.diags, device->base.span, call, result);
}

vly_status vly_vk_require_alive(vly_vk_device *device) {
    if (device->base.is_lost)
        return vly_fail(device->base.diags, VLY_DEVICE_FAULT, device->base.span,
                        "the device was lost earlier");
    return VLY_OK;
}

void vly_vk_set_name(vly_vk_device *device, VkObjectType type, uint64_t handle, const char *name) {
    VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = handle,
        .pObjectName = name,
    };
    if (name && device->vk->SetDebugUtilsObjectNameEXT)
        device->vk->SetDebugUtilsObjectNameEXT(device->handle, &info);
}

static vly_status list_adapters(vly_arena *arena, const vly_vk_instance *instance, vly_diags *diags,
                                vly_vk_adapters *adapters, vly_caps_list *devices) {
    VLY_TRY(vly_vk_adapters_list(arena, instance, diags, adapters));
    for (size_t i = 0; i < adapters->count; i++)
        VLY_APPEND(arena, *devices, adapters->items[i].caps);
    return VLY_OK;
}

static vly_status list_devices(vly_arena *arena, vly_diags *diags, vly_caps_list *devices) {
    vly_vk_instance instance;
    vly_vk_adapters adapters = {0};
    vly_status status = vly_vk_instance_create(arena, NULL, NULL, diags, &instance);
    if (status == VLY_OK)
        status = list_adapters(arena, &instance, diags, &adapters, devices);
    vly_vk_instance_destroy(&instance);
    return status;
}

static vly_status choose_adapter(vly_vk_device *device, const vly_open_desc *desc) {
    vly_vk_adapters adapters = {0};
    vly_caps_list devices = {0};
    size_t index = 0;
    VLY_TRY(list_adapters(device->arena, &device->instance, device->base.diags, &adapters, &devices));
    VLY_TRY(desc->choose(desc->user, &devices, device->base.diags, &index));
    if (index >= adapters.count)
        return vly_fail(device->base.diags, VLY_UNAVAILABLE, VLY_NOWHERE, "there is no Vulkan device %zu",
                        index);
    device->adapter = &adapters.items[index];
    device->base.caps = device->adapter->caps;
    device->traces_rays = desc->traces_rays && device->adapter->rays;
    return VLY_OK;
}

static VkResult try_handle(const vly_vk_device *device, VkDeviceCreateInfo info, vly_strings extensions,
                           VkDevice *handle) {
    info.enabledExtensionCount = (uint32_t)extensions.count;
    info.ppEnabledExtensionNames = extensions.items;
    return device->vk->CreateDevice(device->adapter->handle, &info, NULL, handle);
}

static vly_status create_handle(vly_vk_device *device, bool wants_ptx) {
    const vly_vk_adapter *adapter = device->adapter;
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = adapter->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    vly_strings extensions = device->traces_rays ? adapter->rays->extensions : adapter->extensions;
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = device->traces_rays ? adapter->rays->features : adapter->features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
    };
    VkDevice handle;
    bool has_ptx = false;
    if (wants_ptx) {
        /* It fails where CUDA's half of the driver is missing. SPIR-V then does the same work. */
        VLY_APPEND(device->arena, extensions, VLY_VK_PTX_EXTENSION);
        has_ptx = try_handle(device, info, extensions, &handle) == VK_SUCCESS;
        extensions.count--;
    }
    if (!has_ptx)
        VLY_TRY(vly_vk_check(device, "vkCreateDevice", try_handle(device, info, extensions, &handle)));
    device->handle = handle;
    vly_vk_load_device_functions(&device->instance.vk, handle);
    device->base.caps.hardware.takes_ptx = device->takes_ptx = has_ptx && vly_vk_compiles_ptx(device);
    device->vk->GetDeviceQueue(handle, adapter->queue_family, 0, &device->queue);
    return VLY_OK;
}

static vly_status set_up(vly_vk_device *device, const vly_open_desc *desc) {
    VLY_TRY_ALLOC(device->batch_arena = vly_arena_create());
    VLY_TRY(
        vly_vk_instance_create(device->arena, desc, &device->base, device->base.diags, &device->instance));
    if (desc->captures)
        VLY_TRY(vly_vk_capture_open(device));
    VLY_TRY(choose_adapter(device, desc));
    VLY_TRY(create_handle(device, desc->wants_ptx && device->base.caps.offers_ptx));
    return vly_vk_commands_create(device);
}

static void close_device(vly_device *base) {
    vly_vk_device *device = vly_vk_device_of(base);
    if (!device)
        return;
    if (device->handle) {
        vly_vk_abandon(base);
        device->vk->DestroyCommandPool(device->handle, device->command_pool, NULL);
        device->vk->DestroyDescriptorPool(device->handle, device->descriptor_pool, NULL);
        device->vk->DestroyQueryPool(device->handle, device->timer.pool, NULL);
        device->vk->DestroyFence(device->handle, device->fence, NULL);
        vly_vk_memory_destroy(device);
        device->vk->DestroyDevice(device->handle, NULL);
    }
    vly_vk_instance_destroy(&device->instance);
    vly_arena_destroy(device->batch_arena);
    vly_arena_destroy(device->arena);
}

static vly_status open_device(const vly_open_desc *desc, vly_diags *diags, vly_device **opened) {
    *opened = NULL;
    vly_arena *arena = vly_arena_create();
    vly_vk_device *device = arena ? VLY_NEW(arena, vly_vk_device, 1) : NULL;
    if (!device) {
        vly_arena_destroy(arena);
        return VLY_NO_MEMORY;
    }
    device->base = (vly_device){.backend = &vly_backend_vulkan, .diags = diags};
    device->arena = arena;
    device->vk = &device->instance.vk;
    vly_status status = set_up(device, desc);
    device->base.diags = NULL; /* it was only lent for this call */
    if (status == VLY_OK)
        *opened = &device->base;
    else
        close_device(&device->base);
    return status;
}

static vly_status check_shader(vly_device *device, const vly_shader_desc *desc) {
    return vly_vk_check_needs(vly_vk_device_of(device), desc);
}

const vly_backend vly_backend_vulkan = {
    .name = "vulkan",
    .code = VLY_CODE_SPIRV,
    .accepts = 1U << VLY_CODE_SPIRV | 1U << VLY_CODE_PTX,
    .has_ray_devices = true,
    .has_shader_checks = true,
    .list = list_devices,
    .open = open_device,
    .close = close_device,
    .object_create = vly_vk_object_create,
    .scene_build = vly_vk_scene_build,
    .pipeline_create = vly_vk_pipeline_create,
    .shader_check = check_shader,
    .destroy = vly_vk_destroy,
    .write = vly_vk_write,
    .read = vly_vk_read,
    .dispatch = vly_vk_dispatch,
    .finish = vly_vk_finish,
    .start_timer = vly_vk_start_timer,
    .stop_timer = vly_vk_stop_timer,
    .lap_timer = vly_vk_lap_timer,
    .copy = vly_vk_copy,
    .pipeline_statistics = vly_vk_pipeline_statistics,
    .abandon = vly_vk_abandon,
    .begin_capture = vly_vk_begin_capture,
    .end_capture = vly_vk_end_capture,
};
