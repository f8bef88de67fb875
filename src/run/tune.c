#include "run/tune.h"

typedef struct judge {
    vly_plan *plan;
    vly_device *device;
} judge;

static bool fits_group(const vly_device_info *info, const uint32_t size[3]) {
    return size[0] <= info->max_group_size[0] && size[1] <= info->max_group_size[1] &&
           size[2] <= info->max_group_size[2] &&
           (uint64_t)size[0] * size[1] * size[2] <= info->max_group_threads;
}

static bool passes_checks(vly_device *device, vly_arena *scratch, const vly_program *program) {
    vly_shader_interface interface;
    vly_shader_desc desc = {.stage = program->stage,
                            .entry = program->entry,
                            .code = &program->code,
                            .interface = &interface,
                            .wave_size = program->code.wave.min};
    return device->backend->shader_check && device->backend->accepts >> program->code.format & 1 &&
           vly_shader_inspect(scratch, program, NULL, &interface) == VLY_OK &&
           fits_group(&device->caps.info, interface.group_size) &&
           device->backend->shader_check(device, &desc) == VLY_OK;
}

static bool can_run(void *user, const vly_program *program) {
    const judge *j = user;
    vly_arena *scratch = vly_arena_create();
    vly_diags *listener = j->device->diags;
    j->device->diags = NULL;
    bool can = scratch && passes_checks(j->device, scratch, program);
    j->device->diags = listener;
    vly_arena_destroy(scratch);
    j->plan->refused_programs += !can;
    return can;
}

static const vly_tuner *tuner_of(const vly_step *step) {
    return step->kind == VLY_STEP_DISPATCH ? step->dispatch.tuner : NULL;
}

bool vly_job_is_tunable(const vly_job *job) {
    for (size_t i = 0; i < job->steps.count; i++) {
        if (tuner_of(&job->steps.items[i]))
            return true;
    }
    return false;
}

bool vly_job_wants_ptx(const vly_job *job) {
    for (size_t i = 0; i < job->steps.count; i++) {
        const vly_tuner *tuner = tuner_of(&job->steps.items[i]);
        if (tuner && tuner->wants_ptx)
            return true;
    }
    return false;
}

static vly_status tune_steps(vly_arena *arena, vly_plan *plan, const vly_target *target, vly_diags *diags) {
    vly_job *job = plan->job;
    const vly_step *given = job->steps.items;
    size_t count = job->steps.count;
    VLY_TRY_ALLOC(plan->moved_steps = VLY_NEW(arena, size_t, count + 1));
    memset(&job->steps, 0, sizeof job->steps);
    bool is_replaced = false;
    for (size_t i = 0; i < count; i++) {
        const vly_tuner *tuner = tuner_of(&given[i]);
        plan->moved_steps[i] = job->steps.count;
        if (tuner)
            VLY_TRY(tuner->lower(tuner->user, target, arena, diags, job));
        if (job->steps.count > plan->moved_steps[i]) {
            job->steps.items[plan->moved_steps[i]].dispatch.work = given[i].dispatch.work;
            job->steps.items[plan->moved_steps[i]].dispatch.is_untimed = given[i].dispatch.is_untimed;
        }
        if (given[i].kind != VLY_STEP_DISPATCH || !given[i].dispatch.continues)
            is_replaced = job->steps.count > plan->moved_steps[i];
        if (!is_replaced)
            VLY_APPEND(arena, job->steps, given[i]);
    }
    plan->moved_steps[count] = job->steps.count;
    return VLY_OK;
}

vly_status vly_plan_tune(vly_arena *arena, vly_plan *plan, vly_device *device, vly_diags *diags) {
    size_t given_programs = plan->job->programs.count;
    const vly_shader_interface *given_interfaces = plan->interfaces;
    vly_target target = {&device->caps.info, &device->caps.hardware, can_run, &(judge){plan, device}};
    VLY_TRY(tune_steps(arena, plan, &target, diags));
    VLY_TRY_ALLOC(plan->interfaces = VLY_NEW(arena, vly_shader_interface, plan->job->programs.count));
    memcpy(plan->interfaces, given_interfaces, given_programs * sizeof *given_interfaces);
    return VLY_OK;
}
