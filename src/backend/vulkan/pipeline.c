#include <stdlib.h>

#include "backend/vulkan/ptx.h"
#include "backend/vulkan/rays.h"

static const vly_vk_pipeline_type *const types[VLY_PIPELINE_KIND_COUNT] = {
    [VLY_PIPELINE_COMPUTE] = &vly_vk_compute,
    [VLY_PIPELINE_RAYS] = &vly_vk_rays,
    [VLY_PIPELINE_RASTER] = &vly_vk_raster,
};

static vly_status compile(vly_vk_device *device, vly_arena *scratch, const vly_pipeline_desc *desc,
                          vly_object *pipeline) {
    VkPipelineShaderStageCreateInfo *stages =
        VLY_NEW(scratch, VkPipelineShaderStageCreateInfo, desc->shader_count);
    VLY_TRY_ALLOC(stages);
    vly_status status = VLY_OK;
    for (size_t i = 0; i < desc->shader_count && status == VLY_OK; i++) {
        status = vly_vk_stage_create(device, scratch, &desc->shaders[i], pipeline, &stages[i]);
        if (status == VLY_OK && desc->checks_bounds)
            status = vly_vk_check_bounds(device, scratch, &stages[i]);
    }
    if (status == VLY_OK)
        status = pipeline->type->create(device, scratch, desc, stages, pipeline);
    for (size_t i = 0; i < desc->shader_count; i++)
        device->vk->DestroyShaderModule(device->handle, stages[i].module, NULL);
    if (status == VLY_OK)
        vly_vk_set_name(device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline->pipeline,
                        desc->name ? desc->name : desc->shaders[0].entry);
    return status;
}

static vly_status init(vly_vk_device *device, vly_arena *scratch, const vly_pipeline_desc *desc,
                       vly_object *pipeline) {
    if (desc->shaders[0].code->format == VLY_CODE_PTX)
        return vly_vk_ptx_init(device, scratch, &desc->shaders[0], pipeline);
    pipeline->type = types[vly_pipeline_kind_of(desc)];
    if (!pipeline->type)
        return vly_vk_unsupported(device, "Volley cannot run %s", vly_stages[desc->shaders[0].stage].name);
    if (pipeline->type->check)
        VLY_TRY(pipeline->type->check(device, desc));
    for (size_t i = 0; i < desc->shader_count; i++) {
        VLY_TRY(vly_vk_check_needs(device, &desc->shaders[i]));
        pipeline->stages |= vly_vk_stage_bits[desc->shaders[i].stage];
    }
    VLY_TRY(vly_vk_layout_init(device, scratch, desc, pipeline));
    return compile(device, scratch, desc, pipeline);
}

vly_status vly_vk_pipeline_create(vly_device *base, const vly_pipeline_desc *desc, vly_object **pipeline) {
    vly_vk_device *device = vly_vk_device_of(base);
    *pipeline = NULL;
    VLY_TRY(vly_vk_require_alive(device));
    vly_arena *scratch = vly_arena_create();
    vly_object *fresh = calloc(1, sizeof *fresh);
    vly_status status = scratch && fresh ? init(device, scratch, desc, fresh) : VLY_NO_MEMORY;
    if (status == VLY_OK)
        *pipeline = fresh;
    else
        vly_vk_destroy(base, fresh);
    vly_arena_destroy(scratch);
    return status;
}
