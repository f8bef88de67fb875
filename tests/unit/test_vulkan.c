/* Drives the primitives on a software device. Any message of the validation layer fails a test. */
#include "backend/vulkan/device.h"
#include "base/limits.h"
#include "base/names.h"
#include "shaders/load.h"
#include "support/software_device.h"

static const vly_backend *const vulkan = &vly_backend_vulkan;
static const vly_texel_format r32f = {VLY_F32, 1}, rgba32f = {VLY_F32, 4};

/* One device serves all tests, as it serves all of a worker's jobs. It stays open to the end, since the
 * globals of an unloaded driver look like leaks. */
static vly_device *device;
static VLY_LIST(vly_object *) objects;

static int open_device(void **state) {
    (void)state;
    vly_diags *diags = vly_diags_create();
    vly_status status = open_software_device(vulkan, diags, &device);
    size_t message_count = vly_diags_count(diags);
    print_error("%s", vly_diags_text(diags, false));
    vly_diags_destroy(diags);
    return status != VLY_OK || message_count;
}

static int start_job(void **state) {
    fixture_set_up(state);
    device->diags = ((fixture *)*state)->diags;
    device->validation_errors = device->validation_warnings = 0;
    return 0;
}

static void destroy_objects(void) {
    vulkan->abandon(device);
    for (size_t i = 0; i < objects.count; i++)
        vulkan->destroy(device, objects.items[i]);
    memset(&objects, 0, sizeof objects);
}

static int end_job(void **state) {
    destroy_objects();
    bool drew_messages = device->validation_errors || device->validation_warnings;
    if (drew_messages)
        print_error("%.900s", vly_diags_text(device->diags, false));
    device->diags = NULL;
    fixture_tear_down(state);
    return drew_messages;
}

#define JOB(name) cmocka_unit_test_setup_teardown(name, start_job, end_job)

static vly_object **new_object(fixture *t) {
    return VLY_PUSH(t->arena, objects);
}

static void write_object(fixture *t, vly_object *object, const void *data) {
    assert_ok(t, vulkan->write(device, object, vly_generator_of(data)));
}

/* Left unwritten when `data` is NULL. */
static vly_view create(fixture *t, vly_object_desc desc, const void *data) {
    vly_object **object = new_object(t);
    desc.name = "test";
    assert_ok(t, vulkan->object_create(device, &desc, object));
    if (data)
        write_object(t, *object, data);
    return (vly_view){*object, 0, desc.size_bytes};
}

static vly_view buffer(fixture *t, vly_view_kind kind, const void *data, size_t size_bytes) {
    return create(t, (vly_object_desc){.kind = VLY_BUFFER, .views = 1U << kind, .size_bytes = size_bytes},
                  data);
}

static vly_object_desc image_desc(vly_view_kind kind, vly_image_shape shape) {
    return (vly_object_desc){
        .kind = VLY_IMAGE, .views = 1U << kind, .size_bytes = vly_image_bytes(&shape), .image = shape};
}

static vly_view sampler(fixture *t, vly_sampler_state desc) {
    return create(t, (vly_object_desc){.kind = VLY_SAMPLER, .sampler = desc}, NULL);
}

static vly_device_binding bound(uint32_t set, uint32_t binding, vly_view_kind kind, const vly_view *view) {
    return (vly_device_binding){.slot = {set, binding}, .kind = kind, .views = view, .view_count = 1};
}

typedef struct program {
    vly_code code;
    vly_shader_interface interface;
    vly_shader_desc shader;
    vly_pipeline_desc desc;
    vly_object *pipeline;
} program;

static program *load_program(fixture *t, const char *name, const vly_device_binding *bindings, size_t count) {
    program *p = VLY_NEW(t->arena, program, 1);
    p->code = load_shader(t, name);
    assert_ok(t, vly_shader_inspect(t->arena, &(vly_program){.entry = "main", .code = p->code}, t->diags,
                                    &p->interface));
    p->shader = (vly_shader_desc){.entry = "main", .code = &p->code, .interface = &p->interface};
    p->desc = (vly_pipeline_desc){.shaders = &p->shader,
                                  .shader_count = 1,
                                  .bindings = bindings,
                                  .binding_count = count,
                                  .push_constant_bytes = p->interface.push_constant_bytes};
    return p;
}

static vly_status build(fixture *t, program *p) {
    vly_status status = vulkan->pipeline_create(device, &p->desc, &p->pipeline);
    *new_object(t) = p->pipeline;
    return status;
}

static vly_status dispatch(const program *p, const void *push_constants) {
    return vulkan->dispatch(device, &(vly_device_dispatch){p->pipeline,
                                                           p->desc.bindings,
                                                           p->desc.binding_count,
                                                           {push_constants, p->desc.push_constant_bytes},
                                                           {1, 1, 1}});
}

static void run(fixture *t, program *p) {
    assert_ok(t, build(t, p));
    assert_ok(t, dispatch(p, NULL));
}

static void expect(fixture *t, vly_view view, const void *expected) {
    void *got = memset(vly_arena_alloc(t->arena, view.size_bytes, 1), 0xCD, view.size_bytes);
    assert_ok(t, vulkan->read(device, view.object, got));
    assert_ok(t, vulkan->finish(device));
    assert_memory_equal(got, expected, view.size_bytes);
}

static void expect_unsupported(fixture *t, vly_status status, const char *reason) {
    assert_status(t, status, VLY_UNSUPPORTED);
    assert_reported(t, reason);
    vly_diags_clear(t->diags);
}

static const void *noise(fixture *t, size_t size_bytes) {
    uint64_t *words = VLY_NEW(t->arena, uint64_t, size_bytes / 8 + 1);
    for (size_t i = 0; i <= size_bytes / 8; i++)
        words[i] = random_bits(t);
    return words;
}

static bool has_feature(const char *name) {
    size_t index = vly_names_find(VLY_NAMES_OF_LIST(device->caps.features), vly_slice_of(name));
    assert_true(index != VLY_NOT_FOUND);
    return device->caps.features.items[index].supported;
}

TEST(devices_are_described) {
    vly_caps_list devices = {0};
    assert_ok(t, vulkan->list(t->arena, t->diags, &devices));
    const vly_caps *caps = &devices.items[device->caps.info.index];
    assert_string_equal(caps->info.name, device->caps.info.name);
    assert_string_equal(caps->info.driver, "llvmpipe");
    assert_true(caps->layers.count > 0);
    assert_true(caps->abilities & VLY_CAN_INT64);
    assert_in_range(caps->info.wave_size, caps->info.min_wave_size, caps->info.max_wave_size);
    assert_true(has_feature("robustBufferAccess") && has_feature("scalarBlockLayout"));
    assert_true(has_feature("shaderSignedZeroInfNanPreserveFloat32"));
    assert_false(has_feature("protectedMemory"));
}

TEST(every_kind_of_view_works) {
    vly_view results = buffer(t, VLY_VIEW_STORAGE_BUFFER, NULL, sizeof(float[20]));
    vly_view settings = buffer(t, VLY_VIEW_CONSTANT_BUFFER, (float[]){1, 2, 3, 4}, 16);
    vly_view typed = buffer(t, VLY_VIEW_TEXEL_BUFFER, (float[]){5, 6, 7, 8, 9}, 20); /* 2.5 texels */
    vly_view writable = buffer(t, VLY_VIEW_STORAGE_TEXEL_BUFFER, (float[]){21, 0}, 8);
    vly_view parts[] = {buffer(t, VLY_VIEW_STORAGE_BUFFER, (float[]){10, 20, 30, 40}, 16),
                        buffer(t, VLY_VIEW_STORAGE_BUFFER, (float[]){1, 2, 3, 4}, 16)};
    vly_view picture = create(t, image_desc(VLY_VIEW_SAMPLED_IMAGE, (vly_image_shape){r32f, 2, 2, 2}),
                              (float[]){2, 4, 6, 8, 100});
    vly_image_shape depth_shape = {{VLY_F32, 1, VLY_TEXEL_DEPTH}, 2, 1, 1};
    vly_view depth = create(t, image_desc(VLY_VIEW_IMAGE_WITH_SAMPLER, depth_shape), (float[]){0.25F, 0.75F});
    vly_view canvas = create(t, image_desc(VLY_VIEW_STORAGE_IMAGE, (vly_image_shape){rgba32f, 2, 2, 2}),
                             (float[20]){[16] = -1, -2, -3, -4});
    vly_view blend = sampler(
        t, (vly_sampler_state){VLY_FILTER_LINEAR, VLY_FILTER_LINEAR, .address = VLY_ADDRESS_MIRROR_ONCE});
    vly_device_binding bindings[] = {
        bound(0, 0, VLY_VIEW_STORAGE_BUFFER, &results), bound(0, 1, VLY_VIEW_CONSTANT_BUFFER, &settings),
        bound(0, 2, VLY_VIEW_TEXEL_BUFFER, &typed),     bound(0, 3, VLY_VIEW_STORAGE_TEXEL_BUFFER, &writable),
        bound(0, 4, VLY_VIEW_STORAGE_BUFFER, parts),    bound(2, 2, VLY_VIEW_IMAGE_WITH_SAMPLER, &depth),
        bound(2, 0, VLY_VIEW_SAMPLED_IMAGE, &picture),  bound(2, 1, VLY_VIEW_SAMPLER, &blend),
        bound(2, 7, VLY_VIEW_STORAGE_IMAGE, &canvas),
    };
    bindings[2].format = (vly_texel_format){VLY_F32, 2};
    bindings[3].format = r32f;
    bindings[4].view_count = 2;
    bindings[5].sampler =
        sampler(t, (vly_sampler_state){.compares = true, .compare_op = VLY_COMPARE_LESS}).object;
    run(t, load_program(t, "views.1.1", bindings, VLY_COUNTOF(bindings)));
    expect(t, canvas, (float[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, -1, -2, -3, -4});
    expect(t, results, (float[]){1, 2, 3, 4, 7, 8, 2, 0, 9, 18, 27, 36, 4, 100, 5, 2, 0, 1, 2, 2});
    expect(t, writable, (float[]){21, 42});
}

TEST(commands_take_effect_in_order) {
    vly_view values = buffer(t, VLY_VIEW_STORAGE_BUFFER, (uint32_t[]){9, 9, 9, 9}, 16);
    vly_device_binding binding = bound(0, 0, VLY_VIEW_STORAGE_BUFFER, &values);
    program *p = load_program(t, "add.1.1", &binding, 1);
    uint32_t between[4];
    assert_ok(t, build(t, p));
    write_object(t, values.object, (uint32_t[]){0, 1, 2, 3});
    assert_ok(t, dispatch(p, (uint32_t[]){2, 1}));
    assert_ok(t, dispatch(p, (uint32_t[]){10, 5}));
    assert_ok(t, vulkan->read(device, values.object, between));
    write_object(t, values.object, (uint32_t[]){4, 5, 6, 7});
    for (int i = 0; i < 300; i++) /* more than the descriptor pool holds */
        assert_ok(t, dispatch(p, (uint32_t[]){1, 1}));
    expect(t, values, (uint32_t[]){304, 305, 306, 307});
    assert_memory_equal(between, ((uint32_t[]){15, 35, 55, 75}), sizeof between);
}

TEST(a_long_array_binds_parts_of_one_buffer) {
    enum { COUNT = 600, STRIDE = 64 };
    uint32_t before[2 * STRIDE] = {[STRIDE] = 1, 2, 3, 4}, after[2 * STRIDE] = {[STRIDE] = 4, 7, 10, 13};
    vly_view whole = buffer(t, VLY_VIEW_STORAGE_BUFFER, before, sizeof before), parts[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        parts[i] = (vly_view){whole.object, i ? 0 : sizeof(uint32_t[STRIDE]), 16};
    vly_device_binding binding = bound(0, 0, VLY_VIEW_STORAGE_BUFFER, parts);
    binding.view_count =
        VLY_MIN(COUNT, vly_vk_device_of(device)->adapter->limits.maxPerStageDescriptorStorageBuffers);
    program *p = load_program(t, "add.1.1", &binding, 1);
    assert_ok(t, build(t, p));
    assert_ok(t, dispatch(p, (uint32_t[]){3, 1}));
    expect(t, whole, after);
}

TEST(transfers_larger_than_staging_go_in_pieces) {
    vly_object_desc descs[] = {
        {.kind = VLY_BUFFER, .size_bytes = 3},
        {.kind = VLY_BUFFER, .size_bytes = 20 * VLY_MIB + 3},
        image_desc(VLY_VIEW_SAMPLED_IMAGE, (vly_image_shape){{VLY_U8, 1}, 7, 5, 3}),
        image_desc(VLY_VIEW_STORAGE_IMAGE, (vly_image_shape){{VLY_U32, 4}, 1001, 700, 10}),
    };
    const char *data = noise(t, descs[1].size_bytes + VLY_COUNTOF(descs));
    vly_view views[VLY_COUNTOF(descs)];
    for (size_t i = 0; i < VLY_COUNTOF(descs); i++)
        views[i] = create(t, descs[i], data + i);
    for (size_t i = 0; i < VLY_COUNTOF(descs); i++)
        expect(t, views[i], data + i);
}

TEST(queued_transfers_survive_the_growth_of_staging) {
    enum { SMALL = 1000, STEP = 400 };
    const char *data = noise(t, 2 * VLY_VK_FIRST_MEMORY_BYTES);
    /* The second write fits with room to spare, just fits, and does not fit. */
    for (size_t spare = 0; spare < 8; spare++) {
        destroy_objects();
        vly_vk_memory_destroy(vly_vk_device_of(device));
        char early[SMALL];
        vly_view first = buffer(t, VLY_VIEW_STORAGE_BUFFER, data, SMALL);
        assert_ok(t, vulkan->read(device, first.object, early));
        vly_view second =
            buffer(t, VLY_VIEW_STORAGE_BUFFER, data + 1, VLY_VK_FIRST_MEMORY_BYTES - spare * STEP);
        expect(t, second, data + 1);
        expect(t, first, data);
        assert_memory_equal(early, data, SMALL);
    }
}

TEST(objects_in_several_blocks_do_not_overlap) {
    enum { COUNT = 7, SIZE = 5 << 20 };
    const char *data = noise(t, SIZE + COUNT);
    vly_view views[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        views[i] = buffer(t, VLY_VIEW_STORAGE_BUFFER, data + i, SIZE);
    for (size_t i = 0; i < COUNT; i++)
        expect(t, views[i], data + i);
}

TEST(specialization_constants_of_each_width_arrive) {
    vly_view results = buffer(t, VLY_VIEW_STORAGE_BUFFER, NULL, sizeof(double[4]));
    vly_device_binding binding = bound(0, 0, VLY_VIEW_STORAGE_BUFFER, &results);
    vly_constant constants[] = {
        {1, VLY_I16, 0xFF00}, {2, VLY_F64, vly_float_bits(VLY_F64, 0.1)}, {3, VLY_U32, 1}, {0, VLY_U32, 5}};
    program *p = load_program(t, "constants.1.1", &binding, 1);
    p->shader.constants = constants;
    p->shader.constant_count = VLY_COUNTOF(constants);
    run(t, p);
    expect(t, results, (double[]){5, -256, 0.1, 1});
}

/* Leaves noise in the device's memory and in staging. */
static void run_earlier_job(fixture *t) {
    enum { SIZE = 1 << 16 };
    const void *stale = noise(t, SIZE);
    expect(t, buffer(t, VLY_VIEW_STORAGE_BUFFER, stale, SIZE), stale);
    destroy_objects();
}

TEST(what_was_never_written_reads_as_zero) {
    run_earlier_job(t);
    vly_view dropped = buffer(t, VLY_VIEW_STORAGE_BUFFER, noise(t, 16), 16);
    vulkan->abandon(device);
    vly_view image = create(t, image_desc(VLY_VIEW_STORAGE_IMAGE, (vly_image_shape){r32f, 2, 2, 1}), NULL);
    expect(t, dropped, (char[16]){0});
    expect(t, image, (char[16]){0});
}

TEST(a_buffer_has_its_exact_size_and_zeros_after_it) {
    run_earlier_job(t);
    vly_view results = buffer(t, VLY_VIEW_STORAGE_BUFFER, NULL, 12);
    vly_view source = buffer(t, VLY_VIEW_STORAGE_BUFFER, (uint32_t[]){1, 2, 3}, 10);
    vly_device_binding bindings[] = {bound(0, 0, VLY_VIEW_STORAGE_BUFFER, &results),
                                     bound(0, 1, VLY_VIEW_STORAGE_BUFFER, &source)};
    program *p = load_program(t, "edge.1.1", bindings, 2);
    run(t, p);
    expect(t, results, (uint32_t[]){2, 2, 0});

    /* Lavapipe checks ranges exactly, so look at the padding through a range that covers it. */
    source.size_bytes = 256;
    assert_ok(t, dispatch(p, NULL));
    expect(t, results, (uint32_t[]){64, 0, 0});
}

TEST(a_wave_size_is_kept_or_refused) {
    vly_view result = buffer(t, VLY_VIEW_STORAGE_BUFFER, NULL, 4);
    vly_device_binding binding = bound(0, 0, VLY_VIEW_STORAGE_BUFFER, &result);
    program *p = load_program(t, "wave.1.1", &binding, 1);
    p->shader.wave_size = device->caps.info.max_wave_size;
    run(t, p);
    expect(t, result, &p->shader.wave_size);
    p->shader.wave_size *= 2;
    expect_unsupported(t, build(t, p), "needs waves of");
}

TEST(derivatives_run_under_either_name) {
    vly_view result = buffer(t, VLY_VIEW_STORAGE_BUFFER, NULL, 4);
    vly_device_binding binding = bound(0, 0, VLY_VIEW_STORAGE_BUFFER, &result);
    program *p = load_program(t, "derivatives.1.1", &binding, 1);
    if (has_feature("computeDerivativeGroupLinear")) {
        run(t, p);
        expect(t, result, (float[]){3});
    } else {
        expect_unsupported(t, build(t, p), "computeDerivativeGroupLinear");
    }
}

TEST(what_a_shader_needs_is_checked) {
    expect_unsupported(t, build(t, load_program(t, "rays.1.3", NULL, 0)), "RayQueryKHR");
    program *p = load_program(t, "add.1.1", NULL, 0);
    const vly_shader_interface original = p->interface;
    p->interface.spirv_version = 0x00010700;
    expect_unsupported(t, build(t, p), "SPIR-V 1.7");
    p->interface = original;
    p->interface.extensions.items = (const char *[]){"SPV_NV_cooperative_matrix"};
    p->interface.extensions.count = 1;
    expect_unsupported(t, build(t, p), "SPV_NV_cooperative_matrix, which Volley does not enable");
    p->interface.extensions.items[0] = "SPV_NV_shader_sm_builtins";
    expect_unsupported(t, build(t, p), "lacks VK_NV_shader_sm_builtins");
    p->interface.capabilities.items = (uint32_t[]){5373};
    expect_unsupported(t, build(t, p), "ShaderSMBuiltinsNV, but the device lacks shaderSMBuiltins");
    p->interface = original;
    p->interface.shared_bytes = device->caps.info.max_shared_bytes + 1;
    expect_unsupported(t, build(t, p), "shared memory");
}

TEST(layouts_are_held_to_the_limits) {
    vly_device_binding binding = bound(1000, 0, VLY_VIEW_STORAGE_BUFFER, NULL);
    program *p = load_program(t, "add.1.1", &binding, 1);
    expect_unsupported(t, build(t, p), "descriptor set 1000");
    binding = bound(0, UINT32_MAX, VLY_VIEW_STORAGE_BUFFER, NULL);
    expect_unsupported(t, build(t, p), "binding 4294967295");
    binding = bound(0, 0, VLY_VIEW_ACCELERATION_STRUCTURE, NULL);
    expect_unsupported(t, build(t, p), "acceleration structures");
    binding.kind = VLY_VIEW_CONSTANT_BUFFER;
    binding.view_count = UINT32_MAX;
    expect_unsupported(t, build(t, p), "4294967295 constant buffers");
    p->desc.push_constant_bytes = 1 << 20;
    expect_unsupported(t, build(t, p), "push constants");
}

TEST(resources_are_held_to_the_limits) {
    const struct {
        vly_object_desc desc;
        const char *reason;
    } cases[] = {
        {{.kind = VLY_BUFFER, .size_bytes = UINT64_MAX}, "larger than"},
        {{.kind = VLY_SCENE, .size_bytes = 1}, "created empty"},
        {{.kind = VLY_SAMPLER, .sampler = {.lod_bias = 1000}}, "bias"},
        {image_desc(VLY_VIEW_SAMPLED_IMAGE, (vly_image_shape){r32f, 1 << 20, 1, 1}), "1048576 x 1"},
        {image_desc(VLY_VIEW_SAMPLED_IMAGE, (vly_image_shape){{VLY_F32, 1, VLY_TEXEL_UNORM}, 1, 1, 1}),
         "no normalized format"},
        {image_desc(VLY_VIEW_STORAGE_IMAGE, (vly_image_shape){{VLY_F64, 3}, 1, 1, 1}), "3 x f64"},
    };
    for (size_t i = 0; i < VLY_COUNTOF(cases); i++)
        expect_unsupported(t, vulkan->object_create(device, &cases[i].desc, new_object(t)), cases[i].reason);

    vly_view values = buffer(t, VLY_VIEW_STORAGE_BUFFER, NULL, 16);
    vly_view other =
        create(t, (vly_object_desc){.kind = VLY_BUFFER, .views = ~0U, .size_bytes = VLY_MIB}, NULL);
    vly_device_binding bindings[] = {bound(0, 0, VLY_VIEW_STORAGE_BUFFER, &values),
                                     bound(0, 1, VLY_VIEW_CONSTANT_BUFFER, &other)};
    program *p = load_program(t, "add.1.1", bindings, 2);
    assert_ok(t, build(t, p));
    expect_unsupported(t, dispatch(p, (uint32_t[2]){0}), "1048576 bytes are bound as a constant buffer");
    vly_view apart = values;
    values = (vly_view){other.object, 0, 16};
    bindings[0].writable = true;
    other = (vly_view){other.object, 1, 8};
    expect_unsupported(t, dispatch(p, (uint32_t[2]){0}), "at byte 1, and a copy will not do");
    values = apart;
    bindings[1].kind = VLY_VIEW_TEXEL_BUFFER;
    bindings[1].format = rgba32f;
    assert_ok(t, build(t, p));
    expect_unsupported(t, dispatch(p, (uint32_t[2]){0}), "no whole element");
}

/* The layer would fall silent after ten of a kind, if it were left to. */
TEST(each_validation_error_is_counted_and_reported) {
    vly_device_binding binding = bound(0, 0, VLY_VIEW_STORAGE_BUFFER, NULL);
    program *p = load_program(t, "add.1.1", &binding, 1);
    p->desc.push_constant_bytes = 4; /* the shader reads 8 */
    device->span = (vly_span){source_of(t, "dispatch"), 1, 1};
    for (int round = 0; round < 12; round++) {
        vly_diags_clear(t->diags);
        assert_ok(t, build(t, p));
        assert_int_equal(device->validation_errors, vly_diags_count(t->diags));
        assert_reported(t, "test:1:1: error: Vulkan validation [");
        device->validation_errors = 0;
    }
    device->span = VLY_NOWHERE;
}

/* Without this, the silence of the other tests would say nothing about barriers. */
TEST(a_missing_barrier_is_reported) {
    vly_view values = buffer(t, VLY_VIEW_STORAGE_BUFFER, NULL, 16);
    vly_device_binding binding = bound(0, 0, VLY_VIEW_STORAGE_BUFFER, &values);
    program *p = load_program(t, "add.1.1", &binding, 1);
    uint32_t out[4];
    assert_ok(t, build(t, p));
    assert_ok(t, dispatch(p, (uint32_t[]){1, 1}));
    vly_vk_device_of(device)->batch.step_kind = VLY_VK_READING; /* as if the barrier had been placed */
    assert_ok(t, vulkan->read(device, values.object, out));
    assert_reported(t, "SYNC-HAZARD-READ-AFTER-WRITE");
    assert_int_equal(device->validation_errors, 1);
    device->validation_errors = 0;
}

TEST(a_device_closes_without_a_message) {
    vly_device *second;
    vly_object *object;
    assert_ok(t, open_software_device(vulkan, t->diags, &second));
    second->diags = t->diags;
    assert_ok(
        t, vulkan->object_create(second, &(vly_object_desc){.kind = VLY_BUFFER, .size_bytes = 1}, &object));
    assert_ok(t, vulkan->write(second, object, vly_generator_of("x")));
    assert_ok(t, vulkan->finish(second));
    vulkan->destroy(second, object);
    vulkan->close(second);
    assert_string_equal(vly_diags_text(t->diags, false), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB(devices_are_described),
        JOB(every_kind_of_view_works),
        JOB(commands_take_effect_in_order),
        JOB(a_long_array_binds_parts_of_one_buffer),
        JOB(transfers_larger_than_staging_go_in_pieces),
        JOB(queued_transfers_survive_the_growth_of_staging),
        JOB(objects_in_several_blocks_do_not_overlap),
        JOB(specialization_constants_of_each_width_arrive),
        JOB(what_was_never_written_reads_as_zero),
        JOB(a_buffer_has_its_exact_size_and_zeros_after_it),
        JOB(a_wave_size_is_kept_or_refused),
        JOB(derivatives_run_under_either_name),
        JOB(what_a_shader_needs_is_checked),
        JOB(layouts_are_held_to_the_limits),
        JOB(resources_are_held_to_the_limits),
        JOB(each_validation_error_is_counted_and_reported),
        JOB(a_missing_barrier_is_reported),
        JOB(a_device_closes_without_a_message),
    };
    return cmocka_run_group_tests(tests, open_device, NULL);
}
