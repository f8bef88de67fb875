#include "ops/harness/host_ptx.h"

#include <stdlib.h>

#include "support/test.h"

static vly_backend stand_in;
static const vly_backend *real;
static uint64_t real_shared_bytes;

/* A test's job has one at most. */
static host_kernel kernel;
#define KERNEL_OBJECT ((vly_object *)&kernel)

static vly_status check_shader(vly_device *device, const vly_shader_desc *desc) {
    if (desc->code->format == VLY_CODE_PTX)
        return VLY_OK;
    return desc->interface->shared_bytes > real_shared_bytes ? VLY_UNSUPPORTED
                                                             : real->shader_check(device, desc);
}

static vly_status create_pipeline(vly_device *device, const vly_pipeline_desc *desc, vly_object **pipeline) {
    const vly_shader_desc *shader = desc->shaders;
    if (shader->code->format != VLY_CODE_PTX)
        return real->pipeline_create(device, desc, pipeline);
    assert_int_equal(kernel.group_threads, 0);
    kernel = (host_kernel){{0}, shader->code->group_threads, shader->code->shared_bytes};
    for (size_t i = 0; i < shader->constant_count; i++)
        kernel.constants[shader->constants[i].id] = (uint32_t)shader->constants[i].bits;
    *pipeline = KERNEL_OBJECT;
    return VLY_OK;
}

static void destroy(vly_device *device, vly_object *object) {
    if (object == KERNEL_OBJECT)
        kernel = (host_kernel){0};
    else
        real->destroy(device, object);
}

/* Each buffer is an allocation of its own size, so that the sanitizer sees an access past it. */
static vly_status dispatch(vly_device *device, const vly_device_dispatch *desc) {
    if (desc->pipeline != KERNEL_OBJECT)
        return real->dispatch(device, desc);
    char *contents[VLY_PTX_BUFFERS];
    ptx_buffers buffers;
    assert_int_equal(desc->binding_count, VLY_PTX_BUFFERS);
    assert_int_equal(desc->push_constants.size, sizeof(ptx_arguments));
    for (size_t i = 0; i < VLY_PTX_BUFFERS; i++) {
        const vly_view *view = desc->bindings[i].views;
        contents[i] = malloc(view->offset_bytes + view->size_bytes);
        buffers.addresses[desc->bindings[i].slot.binding] = (uintptr_t)contents[i] + view->offset_bytes;
        assert_int_equal(real->read(device, view->object, contents[i]), VLY_OK);
    }
    assert_int_equal(real->finish(device), VLY_OK);
    for (uint32_t group = 0; group < desc->groups[0] * desc->groups[1]; group++) {
        const char *fault =
            run_hopper_group(&kernel, &buffers, (const void *)desc->push_constants.data, group);
        if (fault)
            fail_msg("in group %u, %s", group, fault);
    }
    for (size_t i = 0; i < VLY_PTX_BUFFERS; i++) {
        vly_generator content = vly_generator_of(contents[i]);
        assert_int_equal(real->write(device, desc->bindings[i].views->object, content), VLY_OK);
        free(contents[i]);
    }
    return VLY_OK;
}

void take_ptx_on_host(vly_device *device) {
    if (device->backend == &stand_in)
        return;
    stand_in = *(real = device->backend);
    stand_in.shader_check = check_shader;
    stand_in.pipeline_create = create_pipeline;
    stand_in.destroy = destroy;
    stand_in.dispatch = dispatch;
    device->backend = &stand_in;
    real_shared_bytes = device->caps.info.max_shared_bytes;
    device->caps.info.max_shared_bytes = 48 << 10;
}
