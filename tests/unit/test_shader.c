#include "base/limits.h"
#include "base/names.h"
#include "job/ptx.h"
#include "shader/declarations.h"
#include "shader/ptx.h"
#include "shaders/load.h"

static vly_status inspect(fixture *t, vly_code code, const char *entry, vly_shader_interface *interface) {
    return vly_shader_inspect(t->arena, &(vly_program){.entry = entry, .code = code}, t->diags, interface);
}

static uint32_t *editable_words(fixture *t, vly_code *code) {
    void *copy = vly_arena_copy(t->arena, code->bytes.data, code->bytes.size);
    code->bytes.data = copy;
    return copy;
}

/* The first word of the first such instruction, in a copy. */
static uint32_t *editable_instruction(fixture *t, vly_code *code, uint32_t opcode) {
    uint32_t *words = editable_words(t, code);
    vly_spirv_instruction instruction = {0};
    while (instruction.opcode != opcode)
        assert_true(vly_spirv_next(code->bytes, &instruction));
    return words + instruction.end - instruction.operand_count - 1;
}

TEST(formats_are_told_by_their_first_bytes) {
    vly_code_format format;
    assert_true(vly_code_format_of(vly_slice_of("DXBC...."), &format));
    assert_int_equal(format, VLY_CODE_DXIL);
    assert_true(vly_code_format_of(load_shader(t, "add.1.1").bytes, &format));
    assert_int_equal(format, VLY_CODE_SPIRV);
    assert_false(vly_code_format_of(vly_slice_of("DXB"), &format));
    vly_shader_interface interface;
    vly_code dxil = {VLY_CODE_DXIL, vly_slice_of("DXBC")};
    assert_status(t, inspect(t, dxil, "main", &interface), VLY_BAD_INPUT);
}

TEST(every_kind_of_resource_is_reflected) {
    static const vly_shader_resource expected[] = {
        {"results", {0, 0}, VLY_VIEW_STORAGE_BUFFER, 1, 16, true},
        {"Settings", {0, 1}, VLY_VIEW_CONSTANT_BUFFER, 1, 0, true},
        {"typed", {0, 2}, VLY_VIEW_TEXEL_BUFFER, 1, 0, true},
        {"writable_typed", {0, 3}, VLY_VIEW_STORAGE_TEXEL_BUFFER, 1, 0, true},
        {"parts", {0, 4}, VLY_VIEW_STORAGE_BUFFER, 2, 0, true},
        {"picture", {2, 0}, VLY_VIEW_SAMPLED_IMAGE, 1, 0, true},
        {"blend", {2, 1}, VLY_VIEW_SAMPLER, 1, 0, true},
        {"depth", {2, 2}, VLY_VIEW_IMAGE_WITH_SAMPLER, 1, 0, true},
        {"canvas", {2, 7}, VLY_VIEW_STORAGE_IMAGE, 1, 0, true},
        {"idle", {3, 0}, VLY_VIEW_STORAGE_BUFFER, 1, 0, false},
    };
    vly_shader_interface interface;
    assert_ok(t, inspect(t, load_shader(t, "views.1.3"), "main", &interface));
    assert_int_equal(interface.resources.count, VLY_COUNTOF(expected));
    for (const vly_shader_resource *want = expected; want < expected + VLY_COUNTOF(expected); want++) {
        size_t index;
        assert_ok(t, vly_names_require(VLY_NAMES_OF_LIST(interface.resources), vly_slice_of(want->name),
                                       "resource", t->diags, VLY_NOWHERE, &index));
        const vly_shader_resource *got = &interface.resources.items[index];
        assert_memory_equal(&got->slot, &want->slot, sizeof want->slot);
        assert_int_equal(got->kind, want->kind);
        assert_int_equal(got->count, want->count);
        assert_int_equal(got->stride_bytes, want->stride_bytes);
        assert_int_equal(got->is_used, want->is_used);
    }
}

TEST(the_preamble_and_push_constants_are_read) {
    vly_shader_interface interface;
    assert_ok(t, inspect(t, load_shader(t, "rays.1.3"), "main", &interface));
    assert_int_equal(interface.spirv_version, 0x00010600);
    assert_int_equal(interface.capabilities.count, 2);
    assert_int_equal(interface.capabilities.items[0], SpvCapabilityShader);
    assert_int_equal(interface.extensions.count, 1);
    assert_string_equal(interface.extensions.items[0], "SPV_KHR_ray_query");
    assert_int_equal(interface.resources.items[0].kind, VLY_VIEW_ACCELERATION_STRUCTURE);
    assert_ok(t, inspect(t, load_shader(t, "add.1.1"), "main", &interface));
    assert_int_equal(interface.push_constant_bytes, 8);
    assert_true(interface.uses_push_constants);
    assert_memory_equal(interface.group_size, ((uint32_t[]){4, 1, 1}), sizeof interface.group_size);
}

TEST(nested_members_are_flattened) {
    static const vly_shader_field expected[] = {
        {"lights[0].turn", VLY_F32, 0, 1, 2, 3, 0, 4, 16},  {"lights[0].on", VLY_U32, 48, 1, 1, 1, 0, 4, 4},
        {"lights[1].turn", VLY_F32, 64, 1, 2, 3, 0, 4, 16}, {"lights[1].on", VLY_U32, 112, 1, 1, 1, 0, 4, 4},
        {"grid", VLY_I32, 128, 6, 1, 2, 16, 8, 4},
    };
    vly_shader_interface interface;
    assert_ok(t, inspect(t, load_shader(t, "members.1.3"), NULL, &interface));
    assert_string_equal(interface.entry, "main");
    const vly_shader_resource *scene = &interface.resources.items[1];
    assert_int_equal(scene->size_bytes, 216);
    assert_int_equal(scene->fields.count, VLY_COUNTOF(expected));
    for (size_t i = 0; i < VLY_COUNTOF(expected); i++) {
        size_t start = offsetof(vly_shader_field, type),
               end = offsetof(vly_shader_field, component_stride_bytes);
        assert_string_equal(scene->fields.items[i].name, expected[i].name);
        assert_memory_equal(&scene->fields.items[i].type, &expected[i].type, end + sizeof(uint32_t) - start);
    }
    assert_string_equal(interface.push_constant_name, "idle");
    assert_false(interface.uses_push_constants);
}

/* For Vulkan 1.1 the size is a built-in, and for 1.3 it is LocalSizeId. */
TEST(constants_size_the_group_and_shared_memory) {
    static const char *const names[] = {"constants.1.1", "constants.1.3"};
    for (size_t i = 0; i < VLY_COUNTOF(names); i++) {
        vly_code code = load_shader(t, names[i]);
        vly_shader_interface interface;
        assert_ok(t, inspect(t, code, "main", &interface));
        assert_memory_equal(interface.group_size, ((uint32_t[]){1, 2, 1}), sizeof interface.group_size);
        assert_int_equal(interface.shared_bytes, 3 * 2 * 8);
        static const uint32_t sizes[] = {4, 2, 8, 4, 4};
        assert_int_equal(interface.constants.count, VLY_COUNTOF(sizes));
        for (size_t j = 0; j < interface.constants.count; j++)
            assert_int_equal(interface.constants.items[j].size_bytes, sizes[interface.constants.items[j].id]);

        vly_constant constants[] = {{0, VLY_U32, 24}, {4, VLY_U32, 10}};
        assert_ok(t, vly_shader_inspect(
                         t->arena, &(vly_program){.entry = "main", .code = code, .constants = {constants, 2}},
                         t->diags, &interface));
        assert_memory_equal(interface.group_size, ((uint32_t[]){24, 2, 1}), sizeof interface.group_size);
        assert_int_equal(interface.shared_bytes, 10 * 2 * 8);
        constants[0].bits = 0;
        assert_status(
            t,
            vly_shader_inspect(t->arena,
                               &(vly_program){.entry = "main", .code = code, .constants = {constants, 2}},
                               t->diags, &interface),
            VLY_BAD_INPUT);
    }
}

TEST(the_entry_point_must_be_a_compute_shader_of_that_name) {
    vly_shader_interface interface;
    assert_status(t, inspect(t, load_shader(t, "add.1.1"), "mian", &interface), VLY_BAD_INPUT);
    assert_reported(t, "unknown entry point 'mian'; did you mean 'main'?");
    assert_status(t, inspect(t, load_shader(t, "pixel.1.1"), "main", &interface), VLY_BAD_INPUT);
    assert_reported(t, "'main' is not a compute shader");
}

TEST(every_truncation_is_refused) {
    vly_code code = load_shader(t, "add.1.1");
    while (code.bytes.size--) {
        vly_shader_interface interface;
        vly_diags_clear(t->diags);
        assert_status(t, inspect(t, code, "main", &interface), VLY_BAD_INPUT);
        assert_reported(t, "damaged");
    }
}

TEST(an_absurd_id_bound_is_refused) {
    static const uint32_t bounds[] = {0, 2, UINT32_MAX};
    for (size_t i = 0; i < VLY_COUNTOF(bounds); i++) {
        vly_code code = load_shader(t, "add.1.1");
        vly_shader_interface interface;
        editable_words(t, &code)[3] = bounds[i];
        vly_diags_clear(t->diags);
        assert_status(t, inspect(t, code, "main", &interface), VLY_BAD_INPUT);
        assert_reported(t, "id bound");
    }
}

TEST(only_an_extension_excuses_what_reflection_cannot_read) {
    enum { FUTURE_OPCODE = 60000 };
    vly_code code = load_shader(t, "add.1.1");
    vly_shader_interface interface;
    uint32_t *word = editable_instruction(t, &code, SpvOpTypeVoid);
    *word += FUTURE_OPCODE - SpvOpTypeVoid;
    assert_ok(t, inspect(t, code, "main", &interface));
    assert_false(interface.is_reflected);
    assert_int_equal(interface.capabilities.count, 1);
    assert_int_equal(interface.group_size[0], 0);
    assert_int_equal(vly_diags_count(t->diags), 0);

    *word -= FUTURE_OPCODE - SpvOpIAdd;
    assert_status(t, inspect(t, code, "main", &interface), VLY_BAD_INPUT);
    assert_reported(t, "damaged");
}

static void list_all_fields(fixture *t, vly_arena *scratch, const vly_spirv_module *module) {
    vly_spirv_declarations declarations;
    assert_ok(t, vly_spirv_declarations_read(scratch, module, &declarations));
    for (uint32_t id = 0; id < VLY_MIN(module->id_bound, 100); id++) {
        vly_shader_fields fields = {0};
        assert_ok(t, vly_spirv_list_fields(scratch, &declarations, vly_spirv_declared(&declarations, id),
                                           &(vly_spirv_member){0}, &fields));
        assert_true(fields.count <= VLY_MAX_SHADER_FIELDS);
    }
}

TEST(mutations_never_crash_the_scan) {
    const vly_slice originals[] = {load_shader(t, "constants.1.1").bytes,
                                   load_shader(t, "constants.1.3").bytes, load_shader(t, "rays.1.3").bytes,
                                   load_shader(t, "members.1.3").bytes};
    vly_arena *scratch = vly_arena_create();
    size_t accepted = 0, refused = 0;
    for (int round = 0; round < 6000; round++) {
        vly_slice bytes = originals[random_below(t, VLY_COUNTOF(originals))];
        if (random_below(t, 8) == 0)
            bytes.size = 4 + random_below(t, bytes.size - 4);
        uint32_t *words = (void *)vly_arena_copy(scratch, bytes.data, bytes.size);
        for (uint64_t edits = 1 + random_below(t, 3); edits; edits--) {
            uint32_t *word = &words[random_below(t, bytes.size / 4)];
            uint32_t choices[] = {(uint32_t)random_bits(t), (uint32_t)random_below(t, 64),
                                  *word ^ 1U << random_below(t, 20), UINT32_MAX};
            *word = choices[random_below(t, VLY_COUNTOF(choices))];
        }
        vly_spirv_module module = {.bytes = {(const char *)words, bytes.size}, .diags = t->diags};
        vly_shader_interface interface = {0};
        vly_status status = vly_spirv_scan(scratch, scratch, &module, "main", &interface);
        if (status == VLY_OK)
            status = vly_spirv_evaluate(scratch, &module, NULL, 0, &interface);
        if (status == VLY_OK)
            list_all_fields(t, scratch, &module);
        assert_int_equal(status, vly_diags_count(t->diags) ? VLY_BAD_INPUT : VLY_OK);
        accepted += status == VLY_OK;
        refused += status != VLY_OK;
        vly_diags_clear(t->diags);
        vly_arena_reset(scratch);
    }
    vly_arena_destroy(scratch);
    assert_true(accepted > 500 && refused > 500);
}

TEST(constants_are_written_into_ptx) {
    vly_slice code =
        vly_slice_of("a " VLY_PTX_CONSTANT "3, " VLY_PTX_CONSTANT "32 - 1;" VLY_PTX_CONSTANT "0");
    const vly_constant constants[] = {{32, VLY_U32, 4000000000}, {3, VLY_U32, 7}, {2, VLY_U32, 9}};
    assert_int_equal(vly_ptx_constants(code), UINT64_C(0x100000009));
    assert_string_equal(vly_ptx_specialize(t->arena, code, constants, VLY_COUNTOF(constants)),
                        VLY_PTX_HEADING "a 7, 4000000000 - 1;0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(formats_are_told_by_their_first_bytes),
        CASE(every_kind_of_resource_is_reflected),
        CASE(the_preamble_and_push_constants_are_read),
        CASE(nested_members_are_flattened),
        CASE(constants_size_the_group_and_shared_memory),
        CASE(the_entry_point_must_be_a_compute_shader_of_that_name),
        CASE(every_truncation_is_refused),
        CASE(an_absurd_id_bound_is_refused),
        CASE(only_an_extension_excuses_what_reflection_cannot_read),
        CASE(mutations_never_crash_the_scan),
        CASE(constants_are_written_into_ptx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
