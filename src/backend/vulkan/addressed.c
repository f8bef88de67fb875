#include <stdlib.h>

#include "backend/vulkan/rays.h"

vly_status vly_vk_addressed_create(vly_vk_device *device, const char *name, VkBufferUsageFlags usage,
                                   uint64_t size_bytes, uint64_t alignment, vly_vk_addressed *buffer) {
    *buffer = (vly_vk_addressed){calloc(1, sizeof(vly_object)), .size_bytes = size_bytes};
    VLY_TRY_ALLOC(buffer->object);
    vly_object_desc desc = {.kind = VLY_BUFFER, .size_bytes = size_bytes + alignment};
    buffer->object->desc = desc;
    buffer->object->own_usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    desc.name = name;
    VLY_TRY(vly_vk_buffer_init(device, &desc, buffer->object));
    VkDeviceAddress start = vly_vk_buffer_address(device, buffer->object);
    buffer->address = vly_round_up(start, alignment);
    buffer->offset_bytes = buffer->address - start;
    return VLY_OK;
}

typedef struct placed {
    vly_slice content;
    uint64_t offset_bytes;
} placed;

static vly_status fill(const void *user, uint64_t offset_bytes, void *out, size_t size_bytes) {
    const placed *p = user;
    uint64_t start = VLY_MAX(offset_bytes, p->offset_bytes);
    uint64_t end = VLY_MIN(offset_bytes + size_bytes, p->offset_bytes + p->content.size);
    memset(out, 0, size_bytes);
    if (start < end)
        memcpy((char *)out + (start - offset_bytes), p->content.data + (start - p->offset_bytes),
               (size_t)(end - start));
    return VLY_OK;
}

vly_status vly_vk_addressed_write(vly_vk_device *device, const vly_vk_addressed *buffer, vly_slice content) {
    return vly_vk_write(&device->base, buffer->object,
                        (vly_generator){fill, &(placed){content, buffer->offset_bytes}});
}
