#include <inttypes.h>

#include "backend/vulkan/device.h"

/* Under robustBufferAccess, a read just past a descriptor's range may return whatever follows it in the
 * buffer's memory. So a buffer goes on for at least this long, and writing it zeroes that part. */
enum { PADDING_BYTES = 256 };

static const VkBufferUsageFlags view_usages[VLY_VIEW_KIND_COUNT] = {
    [VLY_VIEW_STORAGE_BUFFER] = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    [VLY_VIEW_CONSTANT_BUFFER] = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
    [VLY_VIEW_TEXEL_BUFFER] = VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT,
    [VLY_VIEW_STORAGE_TEXEL_BUFFER] = VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT,
    [VLY_VIEW_VERTEX_BUFFER] = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
    [VLY_VIEW_INDEX_BUFFER] = VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
};

vly_status vly_vk_buffer_init(vly_vk_device *device, const vly_object_desc *desc, vly_object *object) {
    uint64_t largest = device->adapter->max_allocation_bytes - 2 * PADDING_BYTES;
    if (desc->size_bytes > largest)
        return vly_vk_unsupported(
            device, "a buffer of %" PRIu64 " bytes is larger than the %" PRIu64 " that the device allows",
            desc->size_bytes, largest);
    object->padded_bytes = vly_round_up(desc->size_bytes, PADDING_BYTES) + PADDING_BYTES;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = object->padded_bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | object->own_usage,
    };
    for (unsigned kind = 0; kind < VLY_VIEW_KIND_COUNT; kind++)
        info.usage |= vly_vk_has_view(desc, (vly_view_kind)kind) ? view_usages[kind] : 0;
    if (device->takes_ptx)
        info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VLY_TRY(VLY_VK_CALL(device, CreateBuffer, device->handle, &info, NULL, &object->buffer));
    vly_vk_set_name(device, VK_OBJECT_TYPE_BUFFER, (uint64_t)object->buffer, desc->name);

    VkMemoryRequirements needs;
    VkDeviceMemory memory;
    uint64_t offset_bytes;
    device->vk->GetBufferMemoryRequirements(device->handle, object->buffer, &needs);
    /* Acceleration structures need this, and not every driver asks for it. */
    needs.alignment = VLY_MAX(needs.alignment, object->own_usage ? PADDING_BYTES : 1);
    VLY_TRY(vly_vk_memory_allocate(device, &needs, object, &memory, &offset_bytes));
    return VLY_VK_CALL(device, BindBufferMemory, device->handle, object->buffer, memory, offset_bytes);
}

VkDeviceAddress vly_vk_buffer_address(vly_vk_device *device, const vly_object *buffer) {
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer->buffer};
    return device->vk->GetBufferDeviceAddress(device->handle, &info);
}
