#include "backend/realign.h"
#include "backend/vulkan/ptx.h"

static bool is_misaligned(const vly_device *base, const vly_device_binding *binding, uint32_t view) {
    const VkPhysicalDeviceLimits *limits = &((const vly_vk_device *)base)->adapter->limits;
    uint64_t alignment = binding->kind == VLY_VIEW_CONSTANT_BUFFER ? limits->minUniformBufferOffsetAlignment
                         : vly_views[binding->kind].has_texels     ? limits->minTexelBufferOffsetAlignment
                                                                   : limits->minStorageBufferOffsetAlignment;
    return binding->views[view].offset_bytes % alignment != 0;
}

static vly_status copy_range(vly_device *base, vly_view from, vly_view to) {
    vly_vk_device *device = vly_vk_device_of(base);
    VLY_TRY(vly_vk_begin_step(device, VLY_VK_WRITING, false));
    device->vk->CmdCopyBuffer(device->commands, from.object->buffer, to.object->buffer, 1,
                              &(VkBufferCopy){from.offset_bytes, to.offset_bytes, from.size_bytes});
    return VLY_OK;
}

static const vly_realigner realigner = {is_misaligned, copy_range};

static vly_status ensure_all_written(vly_vk_device *device, const vly_device_dispatch *desc) {
    for (size_t i = 0; i < desc->binding_count; i++) {
        for (uint32_t j = 0; j < desc->bindings[i].view_count; j++)
            VLY_TRY(vly_vk_ensure_written(device, desc->bindings[i].views[j].object));
    }
    return VLY_OK;
}

vly_status vly_vk_dispatch(vly_device *base, const vly_device_dispatch *desc) {
    vly_vk_device *device = vly_vk_device_of(base);
    const vly_object *pipeline = desc->pipeline;
    VkDescriptorSet *sets = NULL;
    /* In this order: a write may finish the batch, which would take the sets with it. */
    VLY_TRY(vly_vk_require_alive(device));
    VLY_TRY(ensure_all_written(device, desc));
    if (pipeline->ptx.function)
        return vly_vk_ptx_launch(device, desc);
    if (vly_needs_realigning(&realigner, base, desc))
        return vly_dispatch_realigned(&realigner, base, desc);
    if (pipeline->type->prepare)
        VLY_TRY(pipeline->type->prepare(device, desc));
    if (pipeline->starts_batch)
        VLY_TRY(vly_vk_finish(base));
    if (pipeline->set_count)
        VLY_TRY(vly_vk_descriptors_create(device, desc, &sets));
    VLY_TRY(vly_vk_begin_step(device, pipeline->type->step_kind, false));

    const vly_vk_functions *vk = device->vk;
    vk->CmdBindPipeline(device->commands, pipeline->type->bind_point, pipeline->pipeline);
    if (sets)
        vk->CmdBindDescriptorSets(device->commands, pipeline->type->bind_point, pipeline->layout, 0,
                                  pipeline->set_count, sets, 0, NULL);
    if (desc->push_constants.size)
        vk->CmdPushConstants(device->commands, pipeline->layout, pipeline->stages, 0,
                             (uint32_t)desc->push_constants.size, desc->push_constants.data);
    return pipeline->type->record(device, desc);
}
