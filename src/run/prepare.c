#include "run/prepare.h"
#include "platform/system.h"

#include "run/needs.h"
#include "run/root/root.h"
#include "run/tune.h"

typedef struct preparer {
    vly_context *context;
    vly_arena *arena;
    vly_diags *diags;
    vly_plan *plan;
    bool is_dry_run;
    bool *is_ready; /* by program: it has code, or is the driver's to build */
} preparer;

static bool is_built_by_driver(vly_code_format format) {
    return format == VLY_CODE_OPENCL_C || format == VLY_CODE_OPENCL_SPIRV;
}

/* `status` and `messages` are those of the program's compile. */
static vly_status judge_compile(const preparer *p, size_t index, vly_status status,
                                const vly_diags *messages) {
    const vly_wanted_text *wanted = &p->plan->job->programs.items[index].expected_error;
    p->is_ready[index] = status == VLY_OK;
    if (status == VLY_UNAVAILABLE && p->is_dry_run) {
        const vly_diag *why = vly_diags_gravest(messages);
        const char *reason = why ? why->message : vly_status_text(status);
        vly_warn(p->diags, p->plan->job->programs.items[index].span, "this kernel is not checked: %.*s",
                 (int)strcspn(reason, "\n"), reason);
        return VLY_OK;
    }
    for (size_t i = 0; wanted->text && status == VLY_COMPILE_ERROR && i < vly_diags_count(messages); i++) {
        const vly_diag *message = vly_diags_get(messages, i);
        if (message->severity == VLY_SEVERITY_ERROR && strstr(message->message, wanted->text))
            return VLY_OK;
    }
    if (wanted->text && (status == VLY_OK || status == VLY_COMPILE_ERROR))
        status =
            vly_fail(p->diags, VLY_CHECK_FAILED, wanted->span, "expected a compile error with \"%s\", but %s",
                     wanted->text, status == VLY_OK ? "the kernel compiles" : "the errors are others");
    vly_diags_append(p->diags, messages);
    return status;
}

static bool has_same_words(const char *a, const char *b) {
    return a == b || (a && b && vly_streq(a, b));
}

static bool is_from_same_library(const vly_program *a, const vly_program *b) {
    bool is_same = vly_is_in_library(a) && a->language == b->language && a->sources.count == 1 &&
                   b->sources.count == 1 && a->sources.items[0] == b->sources.items[0] &&
                   a->options.count == b->options.count && a->defines.count == b->defines.count;
    for (size_t i = 0; is_same && i < a->options.count; i++)
        is_same = vly_streq(a->options.items[i], b->options.items[i]);
    for (size_t i = 0; is_same && i < a->defines.count; i++)
        is_same = vly_streq(a->defines.items[i].name, b->defines.items[i].name) &&
                  has_same_words(a->defines.items[i].value, b->defines.items[i].value);
    return is_same;
}

/* The entry points of a library share its code, and its warnings are given once. */
static bool take_earlier_code(const preparer *p, size_t index) {
    vly_program *programs = p->plan->job->programs.items;
    for (size_t i = index;
         vly_is_in_library(&programs[index]) && !programs[index].expected_error.text && i-- > 0;) {
        if (p->is_ready[i] && is_from_same_library(&programs[i], &programs[index])) {
            programs[index].code = programs[i].code;
            return true;
        }
    }
    return false;
}

static vly_status compile(const preparer *p, size_t index, vly_diags *messages) {
    vly_program *program = &p->plan->job->programs.items[index];
    if (program->is_template)
        return VLY_OK;
    if (program->is_dxil_assembly && p->plan->backend->code != VLY_CODE_DXIL)
        return vly_unsupported(p->diags, program->span, "inline DXIL cannot run on %s",
                               p->plan->backend->name);
    p->is_ready[index] = true;
    if ((program->sources.count || program->libraries.count) && program->language == VLY_LANGUAGE_OPENCL)
        program->code.format = VLY_CODE_OPENCL_C;
    if (!program->sources.count || program->language == VLY_LANGUAGE_OPENCL || take_earlier_code(p, index))
        return VLY_OK;
    vly_program given = *program;
    given.code.format = p->plan->backend ? p->plan->backend->code : VLY_CODE_SPIRV;
    vly_status status = vly_toolbox_compile_program(&p->context->toolbox, p->arena, &given, messages,
                                                    &program->code, &program->entry);
    if (vly_is_in_library(program))
        program->entry = given.entry;
    return judge_compile(p, index, status, messages);
}

static vly_status build(const preparer *p, size_t index, vly_diags *messages) {
    vly_plan *plan = p->plan;
    const vly_program *program = &plan->job->programs.items[index];
    vly_object **libraries = VLY_NEW(p->arena, vly_object *, program->libraries.count);
    VLY_TRY_ALLOC(libraries);
    vly_device *device;
    vly_status status = vly_context_device(p->context, plan->backend, false, messages, &device);
    for (size_t i = 0; i < program->libraries.count; i++)
        libraries[i] = plan->modules[program->libraries.items[i]];
    if (status == VLY_OK) {
        vly_context_activity(p->context, VLY_COMPILING, program->span);
        device->diags = messages;
        device->span = program->span;
        uint64_t start_ns = vly_os_now_ns();
        status = device->backend->module_build(device, &(vly_build_desc){program, program->code, libraries},
                                               &plan->modules[index]);
        p->context->compile_ns += vly_os_now_ns() - start_ns;
        device->diags = NULL;
    }
    return judge_compile(p, index, status, messages);
}

static vly_status for_program(const preparer *p, size_t index,
                              vly_status (*action)(const preparer *, size_t, vly_diags *)) {
    vly_diags *messages = vly_diags_create();
    VLY_TRY_ALLOC(messages);
    vly_status status = action(p, index, messages);
    vly_diags_destroy(messages);
    return status;
}

/* Shaders are judged by their language, before they are compiled; SPIR-V only by its code. */
static vly_code_format format_of(const vly_program *program, const vly_backend *backend) {
    if (program->code.bytes.size || (!program->sources.count && !program->libraries.count))
        return program->code.format;
    if (program->language == VLY_LANGUAGE_OPENCL)
        return VLY_CODE_OPENCL_C;
    bool has_choice = program->language == VLY_LANGUAGE_HLSL || program->language == VLY_LANGUAGE_SLANG;
    return has_choice && backend->code == VLY_CODE_DXIL ? VLY_CODE_DXIL : VLY_CODE_SPIRV;
}

static vly_status choose_backend(const preparer *p) {
    const vly_job *job = p->plan->job;
    const vly_program *first = NULL;
    p->plan->backend = p->context->backend;
    for (size_t i = 0; i < job->programs.count; i++) {
        vly_program *program = &job->programs.items[i];
        if (program->code.bytes.size && (first || p->context->settings.api))
            vly_plan_choose_code(p->plan->backend, program);
        vly_code_format format = format_of(program, p->plan->backend);
        if (program->language == VLY_LANGUAGE_SPIRV && !program->code.bytes.size)
            continue;
        if (!first && !p->context->settings.api && vly_backend_for(format))
            p->plan->backend = vly_backend_for(format);
        if (p->plan->backend->accepts >> format & 1)
            first = first ? first : program;
        else if (first && !p->context->settings.api)
            return vly_bad_input(p->diags, program->span,
                                 "kernels '%s' and '%s' need different APIs, but a job runs on one device",
                                 first->name, program->name);
        else
            return vly_unsupported(p->diags, program->span, "this kernel cannot run on %s",
                                   p->plan->backend->name);
    }
    return VLY_OK;
}

static vly_status meet_needs(const preparer *p) {
    vly_plan *plan = p->plan;
    bool builds = plan->backend->module_build && plan->job->programs.count;
    VLY_TRY(vly_check_needs(plan->job, NULL, p->diags));
    /* A compiler in this process would load a C++ runtime that may shut the validation layer out. */
    bool must_open_first = p->context->settings.validate && !p->context->settings.helper_program;
    if (!builds && (p->is_dry_run || (!plan->job->needs.count && !must_open_first)))
        return VLY_OK;
    vly_device *device;
    vly_status status =
        vly_context_device(p->context, plan->backend, false, p->is_dry_run ? NULL : p->diags, &device);
    if (status != VLY_OK)
        return status == VLY_UNAVAILABLE && p->is_dry_run ? VLY_OK : status;
    vly_context_hold(p->context, plan->device = device);
    return vly_check_needs(plan->job, &device->caps, p->diags);
}

/* Last, since the programs that it adds need neither a compiler nor the driver. */
static vly_status tune(const preparer *p) {
    vly_plan *plan = p->plan;
    if (p->is_dry_run || p->context->settings.general_kernels || !vly_job_is_tunable(plan->job))
        return VLY_OK;
    vly_device *device;
    size_t given_count = plan->job->programs.count;
    vly_object **given_modules = plan->modules;
    VLY_TRY(vly_context_device(p->context, plan->backend, false, p->diags, &device));
    vly_status status = vly_plan_tune(p->arena, plan, device, p->diags);
    vly_object **modules = VLY_NEW(p->arena, vly_object *, plan->job->programs.count);
    if (status != VLY_OK || !modules) {
        plan->job->programs.count = given_count;
        return status != VLY_OK ? status : VLY_NO_MEMORY;
    }
    plan->modules = memcpy(modules, given_modules, given_count * sizeof(vly_object *));
    for (size_t i = given_count; i < plan->job->programs.count; i++)
        VLY_TRY(vly_plan_inspect(p->arena, plan, i, p->diags));
    return VLY_OK;
}

static vly_status inspect_module(const preparer *p, size_t index) {
    vly_program *program = &p->plan->job->programs.items[index];
    vly_shader_interface *interface = &p->plan->interfaces[index];
    vly_device *device = p->plan->device;
    device->diags = p->diags;
    device->span = program->span;
    vly_status status =
        device->backend->module_inspect(device, p->arena, p->plan->modules[index], program->entry, interface);
    device->diags = NULL;
    program->entry = interface->entry;
    return status;
}

static vly_status check_metadata(const preparer *p, size_t index) {
    const vly_program *program = &p->plan->job->programs.items[index];
    const char *description = p->plan->interfaces[index].description;
    for (size_t i = 0; i < program->expected_metadata.count; i++) {
        const vly_wanted_text *wanted = &program->expected_metadata.items[i];
        if (!description)
            return vly_bad_input(p->diags, wanted->span, "only an OpenCL kernel has metadata");
        if (!strstr(description, wanted->text))
            return vly_fail(p->diags, VLY_CHECK_FAILED, wanted->span,
                            "the kernel's metadata has no \"%s\"\n%s", wanted->text, description);
    }
    return VLY_OK;
}

static vly_status finish_program(const preparer *p, size_t index) {
    vly_program *program = &p->plan->job->programs.items[index];
    if (p->is_ready[index] && is_built_by_driver(program->code.format)) {
        VLY_TRY(vly_plan_kernel_constants(p->arena, program, p->diags));
        VLY_TRY(for_program(p, index, build));
    }
    if (!p->is_ready[index])
        return VLY_OK;
    if (!program->is_library)
        VLY_TRY(p->plan->modules[index] ? inspect_module(p, index)
                                        : vly_plan_inspect(p->arena, p->plan, index, p->diags));
    return check_metadata(p, index);
}

/* Assembly first, since the API follows from its code; then the rest, which may need what the device lacks.
 */
static vly_status compile_all(const preparer *p, bool assembly) {
    for (size_t i = 0; i < p->plan->job->programs.count; i++) {
        if ((p->plan->job->programs.items[i].language == VLY_LANGUAGE_SPIRV) == assembly)
            VLY_TRY(for_program(p, i, compile));
    }
    return VLY_OK;
}

/* Assembly takes none. The job's own list is only borrowed. */
static vly_status add_compiler_options(const preparer *p, vly_program *program) {
    const vly_strings *more = &p->context->compiler_options;
    if (!program->sources.count || program->language == VLY_LANGUAGE_SPIRV || program->is_dxil_assembly)
        return VLY_OK;
    program->options.capacity = program->options.count;
    return vly_strings_copy(p->arena, more->items, more->count, &program->options);
}

vly_status vly_prepare(vly_context *context, vly_arena *arena, const vly_job *job, bool is_dry_run,
                       vly_diags *diags, vly_plan *plan) {
    VLY_TRY(vly_plan_begin(arena, job, diags, plan));
    preparer p = {context, arena, diags, plan, is_dry_run, VLY_NEW(arena, bool, job->programs.count)};
    VLY_TRY_ALLOC(p.is_ready);
    VLY_TRY_ALLOC(plan->modules = VLY_NEW(arena, vly_object *, job->programs.count));
    context->traces_rays |= vly_job_has_rays(job);
    if (!context->settings.general_kernels && vly_job_wants_ptx(job))
        vly_context_want_ptx(context);
    for (size_t i = 0; i < job->programs.count; i++)
        VLY_TRY(add_compiler_options(&p, &plan->job->programs.items[i]));
    VLY_TRY(compile_all(&p, true));
    VLY_TRY(choose_backend(&p));
    VLY_TRY(meet_needs(&p));
    VLY_TRY(vly_root_prepare(&context->toolbox, arena, plan, diags));
    VLY_TRY(compile_all(&p, false));
    for (size_t i = 0; i < job->programs.count; i++)
        VLY_TRY(finish_program(&p, i));
    VLY_TRY(tune(&p));
    return vly_plan_finish(arena, plan, diags);
}

void vly_plan_release(vly_context *context, vly_plan *plan) {
    if (!plan->device)
        return;
    for (size_t i = plan->job->programs.count; i-- > 0;)
        plan->device->backend->destroy(plan->device, plan->modules[i]);
    vly_context_release(context, plan->device);
    plan->device = NULL;
}
