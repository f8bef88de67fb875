#include "shader/interface.h"

#include "job/ptx.h"
#include "shader/dxil/module.h"
#include "shader/spirv.h"
#include "shader/varyings.h"

/* The capabilities come first. The bytes need not be aligned. */
static bool has_kernel_capability(vly_slice module) {
    uint32_t words[2];
    for (size_t at = VLY_SPIRV_HEADER_WORDS * sizeof *words; at + sizeof words <= module.size;
         at += sizeof words) {
        memcpy(words, module.data + at, sizeof words);
        if (words[0] != (2U << SpvWordCountShift | SpvOpCapability))
            return false;
        if (words[1] == SpvCapabilityKernel)
            return true;
    }
    return false;
}

bool vly_code_format_of(vly_slice bytes, vly_code_format *format) {
    if (vly_slice_starts_with(bytes, "\x03\x02\x23\x07"))
        *format = has_kernel_capability(bytes) ? VLY_CODE_OPENCL_SPIRV : VLY_CODE_SPIRV;
    else if (vly_slice_starts_with(bytes, "DXBC"))
        *format = VLY_CODE_DXIL;
    else
        return false;
    return true;
}

static vly_status inspect_spirv(vly_arena *arena, vly_arena *scratch, vly_spirv_module *module,
                                const vly_program *program, vly_shader_interface *interface) {
    VLY_TRY(vly_spirv_scan(arena, scratch, module, program->entry, interface));
    if (vly_stages[program->stage].pipeline == VLY_PIPELINE_RAYS)
        VLY_TRY(vly_spirv_find_ray_calls(scratch, module, interface));
    vly_shader_interface whole = *interface;
    VLY_TRY(vly_spirv_evaluate(arena, module, program->constants.items, program->constants.count, &whole));
    if (!vly_stages[program->stage].has_groups ||
        (whole.group_size[0] && whole.group_size[1] && whole.group_size[2]))
        VLY_TRY(vly_spirv_reflect(arena, scratch, module, &whole));
    if (whole.is_reflected)
        *interface = whole;
    if (vly_stages[program->stage].pipeline != VLY_PIPELINE_RASTER)
        return VLY_OK;
    vly_varyings *varyings = VLY_NEW(arena, vly_varyings, 1);
    VLY_TRY_ALLOC(interface->varyings = varyings);
    return vly_varyings_read(arena, program, module->diags, varyings);
}

vly_status vly_shader_inspect(vly_arena *arena, const vly_program *program, vly_diags *diags,
                              vly_shader_interface *interface) {
    const vly_code *code = &program->code;
    *interface = (vly_shader_interface){0};
    if (code->format == VLY_CODE_OPENCL_C || code->format == VLY_CODE_OPENCL_SPIRV)
        return vly_unsupported(diags, program->span, "this is an OpenCL kernel, which only OpenCL can run");
    if (code->format == VLY_CODE_PTX) {
        *interface = (vly_shader_interface){VLY_PTX_ENTRY, .group_size = {code->group_threads, 1, 1},
                                            .shared_bytes = code->shared_bytes};
        return VLY_OK;
    }
    vly_arena *scratch = vly_arena_create();
    VLY_TRY_ALLOC(scratch);
    vly_spirv_module module = {
        .bytes = code->bytes, .stage = program->stage, .diags = diags, .span = program->span};
    vly_status status = code->format == VLY_CODE_DXIL
                            ? vly_dxil_inspect(arena, scratch, program, diags, interface)
                            : inspect_spirv(arena, scratch, &module, program, interface);
    vly_arena_destroy(scratch);
    return status;
}

static vly_shader_resource *find_same(vly_shader_interface *interface, const vly_shader_resource *resource) {
    for (size_t i = 0; i < interface->resources.count; i++) {
        vly_shader_resource *known = &interface->resources.items[i];
        if (memcmp(&known->slot, &resource->slot, sizeof known->slot) == 0 && known->kind == resource->kind &&
            vly_streq(known->name, resource->name))
            return known;
    }
    return NULL;
}

vly_status vly_shader_interface_merge(vly_arena *arena, vly_shader_interface *whole,
                                      const vly_shader_interface *stage) {
    vly_shader_interface earlier = *whole;
    memset(&whole->resources, 0, sizeof whole->resources);
    for (size_t i = 0; i < earlier.resources.count; i++)
        VLY_APPEND(arena, whole->resources, earlier.resources.items[i]);
    for (size_t i = 0; i < stage->resources.count; i++) {
        const vly_shader_resource *resource = &stage->resources.items[i];
        vly_shader_resource *known = find_same(whole, resource);
        if (!known)
            VLY_APPEND(arena, whole->resources, *resource);
        else if (!known->is_used)
            *known = *resource;
        else if (resource->is_used)
            known->is_writable |= resource->is_writable;
    }
    whole->is_reflected &= stage->is_reflected;
    whole->uses_push_constants |= stage->uses_push_constants;
    if (stage->push_constant_bytes > whole->push_constant_bytes) {
        whole->push_constant_bytes = stage->push_constant_bytes;
        whole->push_constant_name = stage->push_constant_name;
        whole->push_constant_fields = stage->push_constant_fields;
    }
    return VLY_OK;
}
