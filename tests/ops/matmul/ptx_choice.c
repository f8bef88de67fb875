/* Which jobs get a device that takes PTX, and which then use it. Nothing here is run. */
#include "ops/matmul/ptx_choice.h"

#include "format/native/native.h"
#include "ops/harness/host_ptx.h"
#include "run/prepare.h"

#define SQUARE "{DataType: %s, Sizes: [$N, $N]}"

/* Gives the job's last kernel, or NULL for a general one. */
static const char *prepare(fixture *t, vly_context *context, const char *text) {
    vly_native *native;
    vly_job job = {0};
    vly_plan plan;
    assert_ok(t, vly_native_parse(t->arena, source_of(t, text), &(vly_strings){0}, false, t->diags, &native));
    assert_ok(t, vly_native_lower(t->arena, native, 0, t->diags, &job));
    assert_ok(t, vly_prepare(context, t->arena, &job, false, t->diags, &plan));
    size_t program = plan.job->steps.items[plan.job->steps.count - 1].dispatch.program;
    return plan.job->programs.items[program].tuned_kernel;
}

static const char *prepare_product(fixture *t, vly_context *context, const char *type, uint32_t size) {
    const char *text = vly_arena_format(
        t->arena,
        "volley: 1\n"
        "params: {N: %u}\n"
        "buffers: {x: {type: f32, shape: [$N, $N]}, y: {type: f32, shape: [$N, $N]}}\n"
        "kernels: {product: {operator: GEMM, desc: {ATensor: " SQUARE ", BTensor: " SQUARE ",\n"
        "  OutputTensor: " SQUARE ", TransA: NONE, TransB: NONE, Alpha: 1, Beta: 0}}}\n"
        "steps: [{dispatch: product, bind: {ATensor: x, BTensor: x, OutputTensor: y}}]\n",
        size, type, type, type);
    return prepare(t, context, text);
}

/* With 28 channels it is just too small, but only until they are padded to 32. */
static const char *prepare_convolution(fixture *t, vly_context *context, uint32_t channels) {
    const char *text = vly_arena_format(
        t->arena,
        "volley: 1\n"
        "params: {C: %u}\n"
        "buffers: {x: {type: f16, shape: [4, $C, 64, 64]}, y: {type: f16, shape: [4, 128, 64, 64]}}\n"
        "kernels: {layer: {operator: CONVOLUTION, desc: {\n"
        "  InputTensor: {DataType: FLOAT16, Sizes: [4, $C, 64, 64]},\n"
        "  FilterTensor: {DataType: FLOAT16, Sizes: [128, $C, 3, 3]},\n"
        "  OutputTensor: {DataType: FLOAT16, Sizes: [4, 128, 64, 64]},\n"
        "  Mode: CROSS_CORRELATION, Direction: FORWARD, DimensionCount: 2, GroupCount: 1, Strides: [1, 1],\n"
        "  Dilations: [1, 1], StartPadding: [1, 1], EndPadding: [1, 1], OutputPadding: [0, 0]}}}\n"
        "steps: [{dispatch: layer, bind: {InputTensor: x, FilterTensor: x, OutputTensor: y}}]\n",
        channels);
    return prepare(t, context, text);
}

static vly_context *new_context(fixture *t) {
    vly_context *context;
    vly_settings settings = {sizeof settings, .device = test_target(t).info->name};
    assert_ok(t, vly_context_create(&settings, t->diags, &context));
    return context;
}

static vly_device *device_of(fixture *t, vly_context *context) {
    vly_device *device;
    assert_ok(t, vly_context_device(context, NULL, false, t->diags, &device));
    return device;
}

void test_asking_for_ptx(fixture *t) {
    vly_context *context = new_context(t);
    vly_device *first = device_of(t, context);
    first->caps.offers_ptx = false;
    prepare_product(t, context, "FLOAT16", 2048);
    assert_ptr_equal(device_of(t, context), first);

    first->caps.offers_ptx = true;
    prepare_product(t, context, "FLOAT16", 512);
    prepare_product(t, context, "FLOAT32", 2048);
    prepare_convolution(t, context, 28);
    context->settings.general_kernels = true;
    prepare_product(t, context, "FLOAT16", 2048);
    assert_ptr_equal(device_of(t, context), first);

    context->settings.general_kernels = false;
    prepare_product(t, context, "FLOAT16", 2048);
    assert_ptr_not_equal(device_of(t, context), first);

    context->wants_ptx = false;
    for (size_t i = 0; i < VLY_COUNTOF(context->slots); i++) {
        if (context->slots[i].device)
            context->slots[i].device->caps.offers_ptx = true;
    }
    prepare_convolution(t, context, 32);
    assert_true(context->wants_ptx);
    vly_context_destroy(context);
}

void test_choice_of_hopper(fixture *t) {
    vly_context *context = new_context(t);
    context->wants_ptx = true;
    vly_device *device = device_of(t, context);
    take_ptx_on_host(device);
    device->caps.hardware.takes_ptx = false;
    assert_string_not_equal(prepare_product(t, context, "FLOAT16", 2048), HOPPER_KERNEL);
    const char *small = prepare_product(t, context, "FLOAT16", 768);

    device->caps.hardware.takes_ptx = true;
    assert_string_equal(prepare_product(t, context, "FLOAT16", 2048), HOPPER_KERNEL);
    assert_string_not_equal(prepare_product(t, context, "FLOAT32", 2048), HOPPER_KERNEL);
    assert_string_equal(prepare_convolution(t, context, 32), HOPPER_KERNEL);
    /* These would not have asked for this device, so their results must not depend on having it. */
    assert_string_equal(prepare_product(t, context, "FLOAT16", 768), small);
    assert_string_not_equal(prepare_convolution(t, context, 28), HOPPER_KERNEL);
    vly_context_destroy(context);
}
