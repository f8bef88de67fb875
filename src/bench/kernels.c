#include "bench/kernels.h"

#include <inttypes.h>

/* A multiprocessor of every NVIDIA GPU since 2014 has this many registers, in four parts that each hold
 * whole waves, and hands them to a thread in eights. */
enum { NVIDIA_REGISTERS = 65536, NVIDIA_PARTS = 4, NVIDIA_REGISTER_STEP = 8, NVIDIA_WAVE = 32 };

#define FIELD(member) offsetof(vly_bench_kernel, member)

/* Of several that a driver gives for one field, the largest counts. */
static const struct {
    const char *name;
    size_t offset;
} spellings[] = {
    /* NVIDIA */
    {"Register Count", FIELD(registers)},
    {"Shared Memory Size", FIELD(shared_bytes)},
    {"sharedMemBytes", FIELD(shared_bytes)},
    {"Local Memory Size", FIELD(spill_bytes)},
    {"Stack Size", FIELD(spill_bytes)},
    /* Mesa, for AMD and for Intel */
    {"VGPRs", FIELD(registers)},
    {"LDS size", FIELD(shared_bytes)},
    {"Scratch size", FIELD(spill_bytes)},
    {"Workgroup Memory Size", FIELD(shared_bytes)},
    {"Scratch Memory Size", FIELD(spill_bytes)},
    /* OpenCL */
    {"CL_KERNEL_LOCAL_MEM_SIZE", FIELD(shared_bytes)},
};

static int64_t value_of(const vly_statistics *statistics, const char *name) {
    size_t index = vly_names_find(VLY_NAMES_OF_LIST(*statistics), vly_slice_of(name));
    return index == VLY_NOT_FOUND ? -1 : (int64_t)statistics->items[index].value;
}

static void explain_nvidia_occupancy(int64_t most_waves, vly_bench_kernel *kernel, vly_text *meaning) {
    int64_t wave_registers =
        (int64_t)vly_round_up((uint64_t)kernel->registers, NVIDIA_REGISTER_STEP) * NVIDIA_WAVE;
    int64_t group_waves = (kernel->group_threads + NVIDIA_WAVE - 1) / NVIDIA_WAVE;
    int64_t held_waves = NVIDIA_REGISTERS / NVIDIA_PARTS / wave_registers * NVIDIA_PARTS;
    int64_t groups = VLY_MIN(held_waves, most_waves) / group_waves;
    /* It has room for half as many groups as waves, at most. */
    bool is_too_small = groups > most_waves / 2;
    groups = VLY_MIN(groups, most_waves / 2);
    kernel->occupancy = (double)(groups * group_waves) / (double)most_waves;
    const char *limit = groups * group_waves == most_waves                   ? ""
                        : is_too_small || groups == most_waves / group_waves ? ", limited by the group's size"
                                                                             : ", limited by registers";
    vly_text_format(meaning, "; occupancy at most %.0f%% (%" PRId64 " group%s on a multiprocessor)%s",
                    100 * kernel->occupancy, groups, groups == 1 ? "" : "s", limit);
}

static void explain(const vly_statistics *statistics, vly_bench_kernel *kernel, vly_text *meaning) {
    int64_t nvidia_waves = value_of(statistics, "shaderWarpsPerSM");
    int64_t amd_waves = value_of(statistics, "Subgroups per SIMD");
    int64_t largest_group = value_of(statistics, "CL_KERNEL_WORK_GROUP_SIZE");
    int64_t multiple = value_of(statistics, "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE");
    if (kernel->registers >= 0)
        vly_text_format(meaning, "; %" PRId64 " registers", kernel->registers);
    if (kernel->shared_bytes > 0)
        vly_text_format(meaning, "; %" PRId64 " bytes shared", kernel->shared_bytes);
    if (kernel->spill_bytes > 0)
        vly_text_format(meaning, "; %" PRId64 " bytes of each thread spill to memory", kernel->spill_bytes);
    if (nvidia_waves > 0 && kernel->registers > 0 && kernel->group_threads > 0)
        explain_nvidia_occupancy(nvidia_waves, kernel, meaning);
    if (amd_waves > 0)
        vly_text_format(meaning, "; occupancy at most %" PRId64 " waves on a SIMD", amd_waves);
    if (largest_group > 0)
        vly_text_format(meaning, "; groups of up to %" PRId64 " threads fit", largest_group);
    if (multiple > 0 && kernel->group_threads > 0 && kernel->group_threads % multiple)
        vly_text_format(meaning, "; lanes idle, as the group is no multiple of %" PRId64, multiple);
}

vly_status vly_interpret_statistics(vly_arena *arena, const vly_statistics *statistics,
                                    uint64_t group_threads, vly_bench_kernel *kernel) {
    vly_bench_param *words = VLY_NEW(arena, vly_bench_param, statistics->count);
    VLY_TRY_ALLOC(words);
    *kernel = (vly_bench_kernel){.group_threads = group_threads ? (int64_t)group_threads : -1,
                                 .registers = -1,
                                 .shared_bytes = -1,
                                 .spill_bytes = -1,
                                 .occupancy = -1,
                                 .statistics = words,
                                 .statistic_count = statistics->count};
    for (size_t i = 0; i < statistics->count; i++) {
        words[i].name = statistics->items[i].name;
        VLY_TRY_ALLOC(words[i].value = vly_arena_format(arena, "%.15g", statistics->items[i].value));
    }
    for (size_t i = 0; i < VLY_COUNTOF(spellings); i++) {
        int64_t *field = (int64_t *)((char *)kernel + spellings[i].offset);
        int64_t value = value_of(statistics, spellings[i].name);
        /* NVIDIA's driver leaves other bits above a size. */
        *field = VLY_MAX(*field, value < 0 ? value : value & UINT32_MAX);
    }
    vly_text meaning = {.arena = arena};
    explain(statistics, kernel, &meaning);
    kernel->meaning = vly_text_string(&meaning) + (meaning.size ? strlen("; ") : 0);
    return vly_text_status(&meaning);
}

typedef struct inquiry {
    vly_arena *arena;
    const vly_subject *subject;
    VLY_LIST(const vly_bench_kernel *) kernels;
} inquiry;

static uint64_t group_threads_of(const vly_plan *plan, const vly_dispatch *dispatch) {
    const uint32_t *size =
        dispatch->launch.local[0] ? dispatch->launch.local : plan->interfaces[dispatch->program].group_size;
    return (uint64_t)size[0] * VLY_MAX(size[1], 1) * VLY_MAX(size[2], 1);
}

static vly_status add_kernel(inquiry *q, vly_executor *executor, size_t step) {
    const vly_plan *plan = executor->store.plan;
    const vly_dispatch *dispatch = &plan->job->steps.items[step].dispatch;
    vly_device *device = executor->store.device;
    vly_statistics statistics = {0};
    vly_object *pipeline = vly_pipeline_of_step(&executor->dispatcher, step);
    /* An indirect dispatch with no commands has none. */
    if (pipeline)
        VLY_TRY(device->backend->pipeline_statistics(device, q->arena, pipeline, &statistics));
    if (!statistics.count)
        return VLY_OK;
    vly_bench_kernel *kernel = VLY_NEW(q->arena, vly_bench_kernel, 1);
    VLY_TRY_ALLOC(kernel);
    VLY_TRY(vly_interpret_statistics(q->arena, &statistics, group_threads_of(plan, dispatch), kernel));
    const vly_program *program = &plan->job->programs.items[dispatch->program];
    kernel->name = program->tuned_kernel ? program->tuned_kernel
                   : program->name       ? program->name
                                         : q->subject->name;
    VLY_APPEND(q->arena, q->kernels, kernel);
    return VLY_OK;
}

/* A recurrent operator takes thousands of steps, but with only a few pipelines. */
static vly_status inquire(vly_executor *executor, void *user) {
    inquiry *q = user;
    const vly_job *job = executor->store.plan->job;
    bool *is_seen = VLY_NEW(q->arena, bool, job->programs.count);
    VLY_TRY_ALLOC(is_seen);
    for (size_t i = q->subject->first_step; i < q->subject->first_step + q->subject->step_count; i++) {
        if (job->steps.items[i].kind != VLY_STEP_DISPATCH || is_seen[job->steps.items[i].dispatch.program])
            continue;
        is_seen[job->steps.items[i].dispatch.program] = true;
        VLY_TRY(add_kernel(q, executor, i));
    }
    return VLY_OK;
}

vly_status vly_describe_kernels(vly_arena *arena, const vly_trial *trial, vly_diags *diags,
                                vly_bench_result *result) {
    inquiry q = {arena, &trial->subjects.items[trial->current]};
    if (vly_trial_device(trial)->backend->pipeline_statistics)
        VLY_TRY(vly_executor_act(trial->executor, inquire, &q, diags));
    result->kernels = q.kernels.items;
    result->kernel_count = q.kernels.count;
    return VLY_OK;
}
