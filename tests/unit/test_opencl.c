/* Drives the OpenCL primitives on a software device. Any complaint of the driver fails a test. */
#include <spirv_cross/spirv.h>

#include "backend/opencl/module.h"
#include "base/file.h"
#include "base/limits.h"
#include "platform/files.h"
#include "support/software_device.h"
#include "support/test.h"

static const vly_backend *const opencl = &vly_backend_opencl;

/* One device serves all tests, as it serves all of a worker's jobs. */
static vly_device *device;
static VLY_LIST(vly_object *) objects;

static int open_device(void **state) {
    (void)state;
    vly_diags *diags = vly_diags_create();
    vly_status status = open_software_device(opencl, diags, &device);
    print_error("%s", vly_diags_text(diags, false));
    vly_diags_destroy(diags);
    return status != VLY_OK;
}

static int close_device(void **state) {
    (void)state;
    opencl->close(device);
    return 0;
}

static int start_job(void **state) {
    fixture_set_up(state);
    device->diags = ((fixture *)*state)->diags;
    return 0;
}

static int end_job(void **state) {
    opencl->abandon(device);
    for (size_t i = 0; i < objects.count; i++)
        opencl->destroy(device, objects.items[i]);
    memset(&objects, 0, sizeof objects);
    device->diags = NULL;
    device->output = NULL;
    fixture_tear_down(state);
    return device->validation_errors != 0;
}

#define JOB(name) cmocka_unit_test_setup_teardown(name, start_job, end_job)

static vly_object *keep(fixture *t, vly_object *object) {
    *(vly_object **)VLY_PUSH(t->arena, objects) = object;
    return object;
}

/* Zeros when `data` is NULL. */
static vly_view *create(fixture *t, vly_object_desc desc, const void *data) {
    vly_view *view = VLY_NEW(t->arena, vly_view, 1);
    assert_ok(t, opencl->object_create(device, &desc, &view->object));
    keep(t, view->object);
    view->size_bytes = desc.size_bytes;
    if (desc.size_bytes)
        assert_ok(t, opencl->write(device, view->object, data ? vly_generator_of(data) : (vly_generator){0}));
    return view;
}

static vly_view *buffer(fixture *t, const void *data, size_t size_bytes) {
    return create(t, (vly_object_desc){.kind = VLY_BUFFER, .size_bytes = size_bytes}, data);
}

static vly_object_desc image_desc(vly_image_shape shape) {
    return (vly_object_desc){.kind = VLY_IMAGE, .size_bytes = vly_image_bytes(&shape), .image = shape};
}

static void *read_back(fixture *t, const vly_view *view) {
    void *bytes = VLY_NEW(t->arena, char, view->size_bytes);
    assert_ok(t, opencl->read(device, view->object, bytes));
    assert_ok(t, opencl->finish(device));
    return bytes;
}

#define assert_holds(t, view, type, ...)                                                                     \
    assert_memory_equal(read_back(t, view), ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

static vly_program *program_of(fixture *t, const vly_source *source) {
    vly_program *program = VLY_NEW(t->arena, vly_program, 1);
    *(const vly_source **)VLY_PUSH(t->arena, program->sources) = source;
    return program;
}

static vly_status try_build(fixture *t, const vly_program *program, vly_object *const *libraries,
                            vly_object **module) {
    vly_status status =
        opencl->module_build(device, &(vly_build_desc){program, {VLY_CODE_OPENCL_C}, libraries}, module);
    keep(t, *module);
    return status;
}

static vly_object *build(fixture *t, const char *text) {
    vly_object *module;
    assert_ok(t, try_build(t, program_of(t, source_of(t, text)), NULL, &module));
    return module;
}

static vly_status build_status(fixture *t, const vly_source *source) {
    vly_object *module;
    return try_build(t, program_of(t, source), NULL, &module);
}

static vly_shader_interface inspect(fixture *t, vly_object *module) {
    vly_shader_interface interface;
    assert_ok(t, opencl->module_inspect(device, t->arena, module, NULL, &interface));
    return interface;
}

static vly_device_binding bound(vly_view_kind kind, const vly_view *view) {
    return (vly_device_binding){.kind = kind, .views = view, .view_count = view != NULL};
}

static vly_device_binding global(const vly_view *view) {
    return bound(VLY_VIEW_STORAGE_BUFFER, view);
}

static vly_device_binding value(const void *bytes, size_t size) {
    return (vly_device_binding){.kind = VLY_VIEW_VALUE, .value = {bytes, size}};
}

static vly_device_binding local(uint64_t size_bytes) {
    return (vly_device_binding){.kind = VLY_VIEW_LOCAL_MEMORY, .local_bytes = size_bytes};
}

static vly_launch one_group(uint32_t threads) {
    return (vly_launch){1, {threads, 1, 1}, {threads, 1, 1}};
}

static vly_status run(fixture *t, vly_object *module, vly_launch launch, vly_device_binding *bindings,
                      size_t count) {
    vly_object *pipeline;
    for (uint32_t i = 0; i < count; i++)
        bindings[i].slot.binding = i;
    VLY_TRY(opencl->pipeline_create(
        device, &(vly_pipeline_desc){&(vly_shader_desc){.module = module}, 1, .launch = &launch}, &pipeline));
    VLY_TRY(opencl->dispatch(device,
                             &(vly_device_dispatch){keep(t, pipeline), bindings, count, .launch = &launch}));
    return opencl->finish(device);
}

#define RUN(t, module, launch, ...)                                                                          \
    run(t, module, launch, (vly_device_binding[]){__VA_ARGS__},                                              \
        VLY_COUNTOF(((vly_device_binding[]){__VA_ARGS__})))

static vly_status count_up(const void *user, uint64_t offset_bytes, void *out, size_t size_bytes) {
    (void)user;
    assert_int_equal(offset_bytes % 256, 0);
    assert_in_range(size_bytes, 1, 8 * VLY_MIB);
    for (size_t i = 0; i < size_bytes / 4; i++)
        vly_element_store(VLY_U32, out, i, offset_bytes / 4 + i);
    return VLY_OK;
}

TEST(large_objects_are_written_in_bounded_pieces) {
    vly_view *views[] = {buffer(t, NULL, 9 * VLY_MIB + 4),
                         create(t, image_desc((vly_image_shape){{VLY_U32, 4}, 1008, 600, 1}), NULL)};
    for (size_t i = 0; i < VLY_COUNTOF(views); i++) {
        assert_ok(t, opencl->write(device, views[i]->object, (vly_generator){count_up}));
        const uint32_t *words = read_back(t, views[i]);
        size_t right = 0;
        while (right < views[i]->size_bytes / 4 && words[right] == right)
            right++;
        assert_int_equal(right, views[i]->size_bytes / 4);
    }
}

TEST(every_kind_of_argument_arrives) {
    vly_object *module = build(t, "typedef struct { char c; int i; } pair;\n"
                                  "kernel void k(global int *out, constant int *in, global int *none,\n"
                                  "              local int *shared, int3 v, pair p) {\n"
                                  "  size_t i = get_local_id(0);\n"
                                  "  shared[i] = in[i];\n"
                                  "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                                  "  out[i] = shared[1 - i] + v.z + p.i + (none ? 5 : 0);\n"
                                  "}");
    vly_view *out = buffer(t, NULL, 8);
    vly_device_binding in = bound(VLY_VIEW_CONSTANT_BUFFER, buffer(t, (int[]){1, 2}, 8));
    vly_device_binding v = value((int[]){0, 0, 10, 0}, 16), p = value((int[]){0, 100}, 8);
    assert_ok(t, RUN(t, module, one_group(2), global(out), in, global(NULL), local(8), v, p));
    assert_holds(t, out, int, 112, 111);

    vly_device_binding too_short = value((int[]){0}, 4);
    too_short.span = (vly_span){source_of(t, "p: 0"), 1, 4};
    assert_status(t, RUN(t, module, one_group(2), global(out), in, global(NULL), local(8), v, too_short),
                  VLY_BAD_INPUT);
    assert_reported(t, "test:1:4: error: argument 'p' (pair) takes 8 bytes, but the value has 4");
    assert_status(t, RUN(t, module, one_group(2), p, in, global(NULL), local(8), v, p), VLY_BAD_INPUT);
    assert_status(t, RUN(t, module, one_group(2), global(out), in), VLY_BAD_INPUT);
    assert_status(t, RUN(t, module, one_group(2), global(out), in, global(NULL), local(VLY_GIB), v, p),
                  VLY_UNSUPPORTED);
    assert_status(t, RUN(t, module, one_group(1U << 20), global(out), in, global(NULL), local(8), v, p),
                  VLY_UNSUPPORTED);
}

TEST(a_view_starts_at_its_offset) {
    vly_object *module =
        build(t, "kernel void k(global int *to, global const int *from) { *to = *from + 7; }");
    vly_view *whole = buffer(t, NULL, 8192);
    vly_view first = {whole->object, 0, 4}, second = {whole->object, 4096, 4}, odd = {whole->object, 4, 4};
    assert_ok(t, RUN(t, module, one_group(1), global(&second), global(&first)));
    const int *words = read_back(t, whole);
    assert_int_equal(words[0], 0);
    assert_int_equal(words[1024], 7);
    assert_status(t, RUN(t, module, one_group(1), global(&odd), global(&first)), VLY_UNSUPPORTED);
    assert_reported(t, "'to' starts at byte 4");
    assert_status(t, RUN(t, module, one_group(1), global(&second), global(whole)), VLY_UNSUPPORTED);
    assert_reported(t, "overlap");
}

TEST(images_are_sampled_and_written) {
    vly_object *module =
        build(t, "kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out) {\n"
                 "  int x = get_global_id(0);\n"
                 "  write_imagef(out, (int2)(x, 0), read_imagef(in, s, (float2)(x + 1.5f, 0.5f)));\n"
                 "}");
    vly_view *in = create(t, image_desc((vly_image_shape){{VLY_U8, 4, VLY_TEXEL_UNORM}, 2, 1, 1}),
                          (uint8_t[]){255, 255, 255, 255, 0, 255, 0, 255});
    vly_view *out = create(t, image_desc((vly_image_shape){{VLY_F32, 4}, 2, 1, 1}), NULL);
    vly_sampler_state state = {.address = VLY_ADDRESS_BORDER, .takes_texel_coordinates = true};
    vly_view *sampler = create(t, (vly_object_desc){.kind = VLY_SAMPLER, .sampler = state}, NULL);
    assert_ok(t, RUN(t, module, one_group(2), bound(VLY_VIEW_SAMPLED_IMAGE, in),
                     bound(VLY_VIEW_SAMPLER, sampler), bound(VLY_VIEW_STORAGE_IMAGE, out)));
    assert_holds(t, out, float, 0, 1, 0, 1, 0, 0, 0, 0);
}

TEST(what_opencl_lacks_is_unsupported) {
    const vly_object_desc descs[] = {
        image_desc((vly_image_shape){{VLY_F32, 3}, 2, 2, 1}),
        image_desc((vly_image_shape){{VLY_F32, 1, VLY_TEXEL_DEPTH}, 2, 2, 1}),
        image_desc((vly_image_shape){{VLY_F32, 4}, 2, 2, 2}),
        {.kind = VLY_SAMPLER, .sampler.compares = true},
        {.kind = VLY_SAMPLER, .sampler.address = VLY_ADDRESS_MIRROR_ONCE},
        {.kind = VLY_BUFFER, .size_bytes = UINT64_MAX / 2},
    };
    vly_object *object;
    for (size_t i = 0; i < VLY_COUNTOF(descs); i++)
        assert_status(t, opencl->object_create(device, &descs[i], &object), VLY_UNSUPPORTED);
    vly_object *module = build(t, "kernel void k(read_only image3d_t volume) {}");
    assert_contains(inspect(t, module).description, "read_only image3d_t volume");
    assert_status(t, RUN(t, module, one_group(1), bound(VLY_VIEW_SAMPLED_IMAGE, NULL)), VLY_UNSUPPORTED);
    assert_reported(t, "argument 'volume', whose type is image3d_t");
    const vly_source *halves = source_of(t, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                                            "kernel void k(global half *h) { half x = h[0]; h[1] = x * x; }");
    assert_status(t, build_status(t, halves),
                  device->caps.abilities & VLY_CAN_FLOAT16 ? VLY_OK : VLY_UNSUPPORTED);
}

TEST(a_kernel_is_described) {
    vly_shader_interface interface = inspect(
        t, build(t, "constant sampler_t nearest = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n"
                    "__attribute__((vec_type_hint(char2))) void kernel\n"
                    "__attribute__((reqd_work_group_size(2, 1, 1), work_group_size_hint(4,1,1)))\n"
                    "k(global const float *restrict a, local volatile int *b, constant int *c, float3 d,\n"
                    "  write_only image2d_t e, sampler_t f) {}"));
    assert_string_equal(
        interface.description,
        "kernel k\nvec_type_hint(char2)\nreqd_work_group_size(2, 1, 1)\n"
        "work_group_size_hint(4, 1, 1)\nconstant samplers: 1\nglobal const float* restrict a\n"
        "local volatile int* b\nconstant int* c\nfloat3 d\nwrite_only image2d_t e\nsampler_t f");
    const vly_shader_resource *resources = interface.resources.items;
    assert_int_equal(interface.group_size[0], 2);
    assert_false(resources[0].is_writable);
    assert_true(resources[4].is_writable);
    assert_int_equal(resources[3].slot.binding, 3);
    assert_int_equal(resources[3].size_bytes, 16);
    assert_int_equal(resources[3].fields.items[0].component_count, 3);
}

TEST(what_the_preprocessor_hides_is_not_described) {
    vly_object *module = build(t, "#if 0\nconstant sampler_t s = CLK_FILTER_NEAREST;\n"
                                  "__attribute__((vec_type_hint(float4)))\n#endif\n"
                                  "/* __attribute__((vec_type_hint(int))) */ kernel void k(void) {}");
    assert_string_equal(inspect(t, module).description, "kernel k");
}

TEST(an_entry_is_chosen_by_name) {
    vly_object *module = build(t, "kernel void first(void) {} kernel void second(void) {}");
    vly_shader_interface interface;
    assert_ok(t, opencl->module_inspect(device, t->arena, module, "second", &interface));
    assert_string_equal(interface.entry, "second");
    assert_status(t, opencl->module_inspect(device, t->arena, module, NULL, &interface), VLY_BAD_INPUT);
    assert_reported(t, "first, second");
    assert_status(t, opencl->module_inspect(device, t->arena, module, "secnd", &interface), VLY_BAD_INPUT);
    assert_reported(t, "did you mean 'second'?");
}

TEST(names_of_built_in_functions_come_back_as_written) {
    vly_object *module = build(t, "kernel void k(global int *dot, int step, int _cl_own) { *dot = step; }");
    assert_string_equal(inspect(t, module).description, "kernel k\nglobal int* dot\nint step\nint _cl_own");
    /* Not every driver lets a kernel have such a name, but PoCL does. */
    module = build(t, "kernel void normalize(global int *out) { *out = 3; }");
    assert_string_equal(inspect(t, module).entry, "normalize");
    vly_view *out = buffer(t, NULL, 4);
    assert_ok(t, RUN(t, module, one_group(1), global(out)));
    assert_holds(t, out, int, 3);
}

static vly_object *build_library(fixture *t, const char *text, vly_object *needed) {
    vly_program *program = program_of(t, source_of(t, text));
    vly_object *module;
    program->is_library = true;
    program->libraries.count = needed != NULL;
    assert_ok(t, try_build(t, program, &needed, &module));
    return module;
}

TEST(a_slice_sees_the_whole_launch_in_libraries_too) {
    vly_object *base = build_library(t, "uint id(void) { return get_global_id(0); }", NULL);
    vly_object *libraries[] = {base, build_library(t, "uint group(void) { return get_group_id(0); }", base)};
    vly_program *program = program_of(
        t, source_of(t, "uint id(void); uint group(void);\n"
                        "kernel void k(global uint *out) {\n"
                        "  if (get_local_id(0) == 0) return;\n"
                        "  out[0] = id(), out[1] = group(), out[2] = get_num_groups(0);\n"
                        "  out[3] = get_global_size(0), out[4] = get_global_offset(0);\n"
                        "  out[5] = get_work_dim(), out[6] = get_num_groups(1), out[7] = __LINE__;\n"
                        "}"));
    vly_object *module;
    program->libraries.count = 2;
    assert_ok(t, try_build(t, program, libraries, &module));
    vly_view *out = buffer(t, NULL, 32);
    assert_ok(t, RUN(t, module, ((vly_launch){2, {2, 1, 1}, {2, 1, 1}, {100}, {3}, {5}}), global(out)));
    assert_holds(t, out, uint32_t, 107, 3, 5, 10, 100, 2, 1, 6);
    assert_ok(t, RUN(t, module, one_group(2), global(out)));
    assert_holds(t, out, uint32_t, 1, 0, 1, 2, 0, 1, 1, 6);
}

static cl_int CL_API_CALL withhold_once(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, size_t size,
                                        void *answer, size_t *answer_size) {
    (void)kernel, (void)index, (void)what, (void)size, (void)answer;
    *answer_size = 0;
    vly_cl_load(&vly_cl_device_of(device)->cl, NULL);
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
}

TEST(arguments_are_found_where_linking_loses_them) {
    vly_object *library = build_library(t, "int one(void) { return 1; }", NULL), *module;
    vly_program *program =
        program_of(t, source_of(t, "int one(void); kernel void k(global int *o) { *o = one(); }"));
    program->libraries.count = 1;
    assert_ok(t, try_build(t, program, &library, &module));
    vly_cl_device_of(device)->cl.clGetKernelArgInfo = withhold_once;
    assert_string_equal(inspect(t, module).description, "kernel k\nglobal int* o");
}

TEST(a_missing_function_is_a_compile_error) {
    vly_program *program =
        program_of(t, source_of(t, "int absent(void); kernel void k(global int *o) { *o = absent(); }"));
    vly_object *library = build_library(t, "int other(void) { return 1; }", NULL), *module;
    for (program->libraries.count = 0; program->libraries.count < 2; program->libraries.count++) {
        vly_diags_clear(t->diags);
        assert_status(t, try_build(t, program, &library, &module), VLY_COMPILE_ERROR);
        assert_reported(t, "absent");
    }
}

TEST(defines_keep_their_spaces_and_quotes) {
    vly_program *program =
        program_of(t, source_of(t, "kernel void k(global int *o) { o[0] = sizeof TEXT; o[1] = SUM * ON; }"));
    const char *options[] = {"-D", "SUM=(1 + 2)", "-DON", "-cl-std=cl1.2"};
    vly_object *module;
    program->options = (vly_strings){options, VLY_COUNTOF(options)};
    *(vly_define *)VLY_PUSH(t->arena, program->defines) = (vly_define){"TEXT", "\"a  'b' \\\"c\""};
    assert_ok(t, try_build(t, program, NULL, &module));
    vly_view *out = buffer(t, NULL, 8);
    assert_ok(t, RUN(t, module, one_group(1), global(out)));
    assert_holds(t, out, int, 10, 3);
    options[2] = "-no-such-option";
    assert_status(t, try_build(t, program, NULL, &module), VLY_COMPILE_ERROR);
}

#define FOLDER TEST_SHADER_FOLDER "/d\xC3\xA9j\xC3\xA0 vu"

static void write_file(fixture *t, const char *path, const char *text) {
    assert_int_equal(vly_os_make_folders(vly_path_folder(t->arena, path)), 0);
    assert_ok(t, vly_file_write(path, vly_slice_of(text), t->diags, VLY_NOWHERE));
}

static void check_edits_are_seen(fixture *t, const vly_source *source, const char *header) {
    vly_view *out = buffer(t, NULL, 4);
    for (int number = 1; number <= 2; number++) {
        vly_object *module;
        write_file(t, header,
                   vly_arena_format(t->arena, "#pragma once\nint number(void) { return %d; }", number));
        assert_ok(t, try_build(t, program_of(t, source), NULL, &module));
        assert_ok(t, RUN(t, module, one_group(1), global(out)));
        assert_holds(t, out, int, number);
    }
}

TEST(an_edited_include_is_seen) {
#define KERNEL "kernel void k(global int *o) { *o = number(); }"
    write_file(t, FOLDER "/sub/outer.h", "#include \"../number.h\"\n");
    vly_source named = {FOLDER "/k.cl",
                        vly_slice_of("#include \"sub/outer.h\"\n#include <number.h>\n" KERNEL)};
    check_edits_are_seen(t, &named, FOLDER "/number.h");
    assert_int_equal(vly_diags_count(t->diags), 0);
    vly_source computed = {TEST_SHADER_FOLDER "/k.cl",
                           vly_slice_of("#define NAME \"number.h\"\n#include NAME\n" KERNEL)};
    check_edits_are_seen(t, &computed, TEST_SHADER_FOLDER "/number.h");
}

TEST(guarded_headers_may_include_each_other) {
    write_file(t, FOLDER "/a.h", "#ifndef A\n#define A 1\n#include \"b.h\"\n#endif\n");
    write_file(t, FOLDER "/b.h", "#ifndef B\n#define B 2\n#include \"a.h\"\n#endif\n");
    vly_source source = {FOLDER "/k.cl",
                         vly_slice_of("#include \"a.h\"\nkernel void k(global int *o) { *o = A + B; }")};
    vly_object *module;
    assert_ok(t, try_build(t, program_of(t, &source), NULL, &module));
    vly_view *out = buffer(t, NULL, 4);
    assert_ok(t, RUN(t, module, one_group(1), global(out)));
    assert_holds(t, out, int, 3);
}

TEST(errors_point_into_the_sources) {
    write_file(t, FOLDER "/broken.h", "\n\nint f(void) { return first; }\n");
    vly_source source = {FOLDER "/job",
                         vly_slice_of("#include \"broken.h\" /* a comment\n that goes on */\n"
                                      "#if 0\n#include \"broken.h\"\n#endif\n"
                                      "#define THIRD \\\n third\n"
                                      "int g(void) { /* \xC3\xA9 */ return second; }\n"
                                      "int h(void) { return THIRD; }"),
                         .lines_before = 100};
    assert_status(t, build_status(t, &source), VLY_COMPILE_ERROR);
    assert_reported(t, "vu/broken.h:3:22: error: use of undeclared identifier 'first'");
    assert_reported(t, "vu/job:108:30: error: use of undeclared identifier 'second'");
    assert_reported(t, "vu/job:109:22: error: use of undeclared identifier 'third'");
}

TEST(a_log_in_clangs_order_is_located_too) {
    const vly_source *source = source_of(t, "int a;\nint b = c;");
    const char *log =
        VLY_CL_MARKER "0:2:9: error: no 'c'\nint b = c;\n        ^\n<kernel>:1:1: warning: odd\n";
    assert_status(
        t, vly_cl_log_report(vly_cl_device_of(device), t->arena, log, true, &(vly_cl_files){&source, 1}),
        VLY_COMPILE_ERROR);
    assert_reported(t, "test:2:9: error: no 'c'");
    assert_reported(t, "odd");
}

TEST(printed_text_is_kept_in_order) {
    vly_object *module = build(t, "kernel void k(int n) { printf(\"%s %d\\n\", \"run\", n); }");
    vly_text output = {.arena = t->arena};
    for (int n = 0; n < 3; n++) {
        device->output = n == 1 ? NULL : &output;
        assert_ok(t, RUN(t, module, one_group(1), value(&n, sizeof n)));
    }
    assert_string_equal(vly_text_string(&output), "run 0\nrun 2\n");
}

#define OP(name, ...) VLY_COUNTOF(((uint32_t[]){0, __VA_ARGS__})) << 16 | SpvOp##name, __VA_ARGS__
enum { MAIN = 1, VOID, UINT, POINTER, SIGNATURE, NUMBER, OUT, LABEL, ID_BOUND };

static vly_status build_spirv(fixture *t, vly_slice bytes, vly_constant constant, vly_object **module) {
    vly_program program = {.constants = {&constant, 1}};
    vly_status status =
        opencl->module_build(device, &(vly_build_desc){&program, {VLY_CODE_OPENCL_SPIRV, bytes}}, module);
    keep(t, *module);
    return status;
}

TEST(spirv_is_specialized_or_unsupported) {
    /* clang-format off */
    const uint32_t words[] = {
        SpvMagicNumber, 0x10000, 0, ID_BOUND, 0,
        OP(Capability, SpvCapabilityAddresses), OP(Capability, SpvCapabilityKernel),
        OP(MemoryModel, SpvAddressingModelPhysical64, SpvMemoryModelOpenCL),
        OP(EntryPoint, SpvExecutionModelKernel, MAIN, 'k'),
        OP(Name, OUT, 'o'), OP(Decorate, NUMBER, SpvDecorationSpecId, 4),
        OP(TypeVoid, VOID), OP(TypeInt, UINT, 32, 0), OP(TypePointer, POINTER, SpvStorageClassCrossWorkgroup, UINT),
        OP(TypeFunction, SIGNATURE, VOID, POINTER), OP(SpecConstant, UINT, NUMBER, 1),
        OP(Function, VOID, MAIN, 0, SIGNATURE), OP(FunctionParameter, POINTER, OUT), OP(Label, LABEL),
        OP(Store, OUT, NUMBER), 1 << 16 | SpvOpReturn, 1 << 16 | SpvOpFunctionEnd,
    };
    /* clang-format on */
    vly_slice bytes = {(const char *)words, sizeof words};
    vly_object *module;
    for (size_t size = 0; size < sizeof words; size++)
        assert_status(t, build_spirv(t, (vly_slice){bytes.data, size}, (vly_constant){0}, &module),
                      VLY_BAD_INPUT);
    if (!*vly_cl_device_of(device)->adapter->il_versions) {
        assert_status(t, build_spirv(t, bytes, (vly_constant){4, VLY_U32, 5}, &module), VLY_UNSUPPORTED);
        return;
    }
    assert_status(t, build_spirv(t, bytes, (vly_constant){3, VLY_U32, 5}, &module), VLY_BAD_INPUT);
    assert_status(t, build_spirv(t, bytes, (vly_constant){4, VLY_F32, 5}, &module), VLY_BAD_INPUT);
    vly_view *out = buffer(t, NULL, 4);
    for (uint32_t number = 5; number <= 6; number++) {
        assert_ok(t, build_spirv(t, bytes, (vly_constant){4, VLY_U32, number}, &module));
        assert_ok(t, RUN(t, module, one_group(1), global(out)));
        assert_holds(t, out, uint32_t, number);
    }
    assert_string_equal(inspect(t, module).description, "kernel k\nglobal uint* o");
    assert_status(t, RUN(t, module, ((vly_launch){1, {1, 1, 1}, {1, 1, 1}, {0}, {1}, {2}}), global(out)),
                  VLY_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB(large_objects_are_written_in_bounded_pieces),
        JOB(every_kind_of_argument_arrives),
        JOB(a_view_starts_at_its_offset),
        JOB(images_are_sampled_and_written),
        JOB(what_opencl_lacks_is_unsupported),
        JOB(a_kernel_is_described),
        JOB(what_the_preprocessor_hides_is_not_described),
        JOB(an_entry_is_chosen_by_name),
        JOB(names_of_built_in_functions_come_back_as_written),
        JOB(a_slice_sees_the_whole_launch_in_libraries_too),
        JOB(arguments_are_found_where_linking_loses_them),
        JOB(a_missing_function_is_a_compile_error),
        JOB(defines_keep_their_spaces_and_quotes),
        JOB(an_edited_include_is_seen),
        JOB(guarded_headers_may_include_each_other),
        JOB(errors_point_into_the_sources),
        JOB(a_log_in_clangs_order_is_located_too),
        JOB(printed_text_is_kept_in_order),
        JOB(spirv_is_specialized_or_unsupported),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
