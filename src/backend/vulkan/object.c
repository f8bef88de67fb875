/* What all kinds of object share. */
#include <stdlib.h>

#include "backend/vulkan/ptx.h"
#include "backend/vulkan/rays.h"

vly_status vly_vk_object_create(vly_device *base, const vly_object_desc *desc, vly_object **object) {
    static vly_status (*const initializers[])(vly_vk_device *, const vly_object_desc *, vly_object *) = {
        [VLY_BUFFER] = vly_vk_buffer_init,
        [VLY_IMAGE] = vly_vk_image_init,
        [VLY_SAMPLER] = vly_vk_sampler_init,
    };
    vly_vk_device *device = vly_vk_device_of(base);
    *object = NULL;
    VLY_TRY(vly_vk_require_alive(device));
    if (desc->kind >= VLY_COUNTOF(initializers))
        return vly_vk_unsupported(device, "only buffers, images and samplers can be created empty");
    vly_object *fresh = calloc(1, sizeof *fresh);
    VLY_TRY_ALLOC(fresh);
    fresh->desc = *desc;
    fresh->desc.name = NULL;
    vly_status status = initializers[desc->kind](device, desc, fresh);
    if (status == VLY_OK)
        *object = fresh;
    else
        vly_vk_destroy(base, fresh);
    return status;
}

/* Vulkan ignores null handles, so this need not ask what kind the object is, or how far it got. */
void vly_vk_destroy(vly_device *base, vly_object *object) {
    if (!object)
        return;
    vly_vk_device *device = vly_vk_device_of(base);
    const vly_vk_functions *vk = device->vk;
    vly_vk_tables_destroy(device, object->tables);
    vly_vk_ptx_destroy(device, &object->ptx);
    if (object->scene)
        vk->DestroyAccelerationStructureKHR(device->handle, object->scene, NULL);
    vk->DestroyBuffer(device->handle, object->buffer, NULL);
    vk->DestroyImageView(device->handle, object->sampled_view, NULL);
    vk->DestroyImageView(device->handle, object->storage_view, NULL);
    vk->DestroyImage(device->handle, object->image, NULL);
    vk->DestroySampler(device->handle, object->sampler, NULL);
    vk->DestroyPipeline(device->handle, object->pipeline, NULL);
    vk->DestroyRenderPass(device->handle, object->render_pass, NULL);
    vk->DestroyPipelineLayout(device->handle, object->layout, NULL);
    for (uint32_t set = 0; set < object->set_count; set++)
        vk->DestroyDescriptorSetLayout(device->handle, object->set_layouts[set], NULL);
    vly_vk_memory_release(device, object->block);
    free(object->set_layouts);
    free(object);
}
