/* Device memory. A job's objects die together, so a block hands out its space in order and starts over
 * when its last object is gone. */
#include <inttypes.h>
#include <stdlib.h>

#include "backend/vulkan/device.h"
#include "base/limits.h"

#define BLOCK_BYTES (16 * VLY_MIB)
#define LARGEST_SHARING_BYTES (BLOCK_BYTES / 2)
enum { MOST_EMPTY_BLOCKS = 4 };

struct vly_vk_block {
    vly_vk_block *next;
    VkDeviceMemory memory;
    uint32_t type;
    bool is_shared; /* or one large object's own */
    bool ends_with_image;
    uint64_t size_bytes, used_bytes;
    size_t object_count;
};

/* The first memory type with all the properties of the earliest choice. Vulkan promises the last. */
static vly_status choose_type(vly_vk_device *device, uint32_t allowed, const VkMemoryPropertyFlags *choices,
                              size_t choice_count, uint32_t *type) {
    const VkPhysicalDeviceMemoryProperties *memory = &device->adapter->memory;
    for (size_t i = 0; i < choice_count; i++) {
        for (*type = 0; *type < memory->memoryTypeCount; ++*type) {
            if ((allowed >> *type & 1) &&
                (memory->memoryTypes[*type].propertyFlags & choices[i]) == choices[i])
                return VLY_OK;
        }
    }
    return vly_fail(device->base.diags, VLY_DEVICE_FAULT, device->base.span,
                    "the driver offers no suitable type of memory");
}

static vly_status allocate(vly_vk_device *device, uint32_t type, uint64_t size_bytes,
                           VkDeviceMemory *memory) {
    bool has_addresses = device->traces_rays || device->takes_ptx;
    VkMemoryAllocateFlagsInfo addressed = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL,
                                           VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, has_addresses ? &addressed : NULL,
                                 size_bytes, type};
    VkDeviceMemory allocated;
    VLY_TRY(VLY_VK_CALL(device, AllocateMemory, device->handle, &info, NULL, &allocated));
    *memory = allocated;
    return VLY_OK;
}

/* Puts it first in the device's list. */
static vly_status add_block(vly_vk_device *device, uint32_t type, uint64_t object_bytes) {
    bool is_shared = object_bytes <= LARGEST_SHARING_BYTES;
    uint64_t size_bytes = is_shared ? BLOCK_BYTES : object_bytes;
    if (!device->blocks && object_bytes <= VLY_VK_FIRST_MEMORY_BYTES)
        size_bytes = VLY_VK_FIRST_MEMORY_BYTES;
    VkDeviceMemory memory;
    VLY_TRY(allocate(device, type, size_bytes, &memory));
    vly_vk_block *block = malloc(sizeof *block);
    if (!block) {
        device->vk->FreeMemory(device->handle, memory, NULL);
        return VLY_NO_MEMORY;
    }
    *block = (vly_vk_block){.next = device->blocks,
                            .memory = memory,
                            .type = type,
                            .is_shared = is_shared,
                            .size_bytes = size_bytes};
    device->blocks = block;
    return VLY_OK;
}

static void remove_block(vly_vk_device *device, vly_vk_block *block) {
    for (vly_vk_block **link = &device->blocks; *link; link = &(*link)->next) {
        if (*link == block) {
            *link = block->next;
            break;
        }
    }
    device->vk->FreeMemory(device->handle, block->memory, NULL);
    free(block);
}

/* A buffer and an image must not share a page of bufferImageGranularity. */
static uint64_t next_offset(const vly_vk_device *device, const vly_vk_block *block, uint64_t alignment,
                            bool is_image) {
    if (block->ends_with_image != is_image)
        alignment = VLY_MAX(alignment, device->adapter->limits.bufferImageGranularity);
    return vly_round_up(block->used_bytes, alignment);
}

static vly_vk_block *find_room(const vly_vk_device *device, uint32_t type, const VkMemoryRequirements *needs,
                               bool is_image) {
    for (vly_vk_block *block = device->blocks; block; block = block->next) {
        if (block->is_shared && block->type == type &&
            next_offset(device, block, needs->alignment, is_image) + needs->size <= block->size_bytes)
            return block;
    }
    return NULL;
}

vly_status vly_vk_memory_allocate(vly_vk_device *device, const VkMemoryRequirements *needs,
                                  vly_object *object, VkDeviceMemory *memory, uint64_t *offset_bytes) {
    static const VkMemoryPropertyFlags choices[] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (needs->size > device->adapter->max_allocation_bytes)
        return vly_vk_unsupported(
            device, "the resource takes %" PRIu64 " bytes, but the device allocates at most %" PRIu64,
            (uint64_t)needs->size, device->adapter->max_allocation_bytes);
    bool is_image = object->desc.kind == VLY_IMAGE;
    uint32_t type;
    VLY_TRY(choose_type(device, needs->memoryTypeBits, choices, VLY_COUNTOF(choices), &type));
    vly_vk_block *block = find_room(device, type, needs, is_image);
    if (!block) {
        VLY_TRY(add_block(device, type, needs->size));
        block = device->blocks;
    }
    *memory = block->memory;
    *offset_bytes = next_offset(device, block, needs->alignment, is_image);
    block->used_bytes = *offset_bytes + needs->size;
    block->ends_with_image = is_image;
    block->object_count++;
    object->block = block;
    return VLY_OK;
}

void vly_vk_memory_release(vly_vk_device *device, vly_vk_block *block) {
    if (!block || --block->object_count)
        return;
    block->used_bytes = 0;
    size_t empty_count = 0;
    for (const vly_vk_block *other = device->blocks; other; other = other->next)
        empty_count += other->object_count == 0;
    if (!block->is_shared || empty_count > MOST_EMPTY_BLOCKS)
        remove_block(device, block);
}

static void destroy_staging(vly_vk_device *device) {
    device->vk->DestroyBuffer(device->handle, device->staging.buffer, NULL);
    device->vk->FreeMemory(device->handle, device->staging.memory, NULL);
    device->staging = (vly_vk_staging){0};
}

static vly_status create_staging(vly_vk_device *device, uint64_t size_bytes) {
    /* Reading memory that the host does not cache is many times slower. */
    static const VkMemoryPropertyFlags choices[] = {
        VK_MEMORY_PROPERTY_HOST_CACHED_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    };
    vly_vk_staging *staging = &device->staging;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size_bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VLY_TRY(VLY_VK_CALL(device, CreateBuffer, device->handle, &info, NULL, &staging->buffer));
    vly_vk_set_name(device, VK_OBJECT_TYPE_BUFFER, (uint64_t)staging->buffer, "Volley's staging buffer");
    VkMemoryRequirements needs;
    uint32_t type;
    void *bytes;
    device->vk->GetBufferMemoryRequirements(device->handle, staging->buffer, &needs);
    VLY_TRY(choose_type(device, needs.memoryTypeBits, choices, VLY_COUNTOF(choices), &type));
    VLY_TRY(allocate(device, type, needs.size, &staging->memory));
    VLY_TRY(VLY_VK_CALL(device, BindBufferMemory, device->handle, staging->buffer, staging->memory, 0));
    VLY_TRY(VLY_VK_CALL(device, MapMemory, device->handle, staging->memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    staging->bytes = bytes;
    staging->size_bytes = size_bytes;
    staging->is_coherent =
        device->adapter->memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    return VLY_OK;
}

vly_status vly_vk_staging_create(vly_vk_device *device, uint64_t size_bytes) {
    destroy_staging(device);
    vly_status status = create_staging(device, size_bytes);
    if (status != VLY_OK)
        destroy_staging(device);
    return status;
}

void vly_vk_memory_destroy(vly_vk_device *device) {
    destroy_staging(device);
    while (device->blocks)
        remove_block(device, device->blocks);
}
