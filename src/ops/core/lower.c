#include "ops/core/lower.h"

#include "job/ptx.h"
#include "ops/core/work.h"
#include "ops/stream/stream.h"
#include "shader/ptx.h"
#include "shader/spirv.h"

extern const vly_kernel vly_kernel_copy, vly_kernel_fill;

enum { MAX_GROUPS_ON_AXIS = 65535 };

/* A bit for each binding and constant that is left in a module after optimization. */
typedef struct module_needs {
    uint64_t bindings, constants;
} module_needs;

static vly_code code_of(const vly_op_launch *launch) {
    bool is_ptx = launch->kernel->ptx.data != NULL;
    return (vly_code){is_ptx ? VLY_CODE_PTX : VLY_CODE_SPIRV,
                      is_ptx ? launch->kernel->ptx : launch->kernel->spirv[launch->variant],
                      {launch->wave_size, launch->wave_size},
                      launch->stays_in_bounds,
                      launch->group_threads,
                      launch->shared_bytes};
}

static module_needs needs_of(vly_code code) {
    if (code.format == VLY_CODE_PTX)
        return (module_needs){(1U << VLY_PTX_BUFFERS) - 1, vly_ptx_constants(code.bytes)};
    module_needs needs = {0};
    for (vly_spirv_instruction in = {0}; vly_spirv_next(code.bytes, &in) && in.opcode != SpvOpFunction;) {
        uint32_t decoration = in.opcode == SpvOpDecorate ? vly_spirv_operand(&in, 1) : 0;
        if (decoration == SpvDecorationBinding)
            needs.bindings |= UINT64_C(1) << vly_spirv_operand(&in, 2);
        if (decoration == SpvDecorationSpecId)
            needs.constants |= UINT64_C(1) << vly_spirv_operand(&in, 2);
    }
    return needs;
}

static vly_status add_buffer(vly_lowering *l, const char *role, uint64_t size_bytes, vly_slice initial,
                             size_t *index) {
    const char *name = vly_arena_format(l->arena, "%s (%s)", l->call->name, role);
    VLY_TRY_ALLOC(name);
    *index = l->job->resources.count;
    VLY_APPEND(l->arena, l->job->resources,
               (vly_resource){.name = name,
                              .span = l->call->span,
                              .kind = VLY_BUFFER,
                              .type = VLY_U32,
                              .size_bytes = size_bytes,
                              .initial = initial,
                              .is_scratch = true});
    return VLY_OK;
}

static uint32_t constant_of(const vly_op_launch *launch, uint32_t id) {
    if (id == VLY_CONSTANT_ACTIVATION)
        return launch->activation.function;
    if (id >= VLY_CONSTANT_OWN)
        return launch->constants[id - VLY_CONSTANT_OWN];
    const vly_tensor *tensor = launch->tensors[id - VLY_CONSTANT_TENSORS];
    return tensor ? tensor->type | vly_dtypes[tensor->type].width << VLY_WIDTH_SHIFT : 0;
}

static bool is_program_of(const vly_program *program, const vly_op_launch *launch) {
    bool is_same = program->code.bytes.data == code_of(launch).bytes.data &&
                   program->code.wave.min == launch->wave_size &&
                   program->code.stays_in_bounds == launch->stays_in_bounds &&
                   program->code.group_threads == launch->group_threads &&
                   program->code.shared_bytes == launch->shared_bytes;
    for (size_t i = 0; is_same && i < program->constants.count; i++)
        is_same = program->constants.items[i].bits == constant_of(launch, program->constants.items[i].id);
    return is_same;
}

/* `room` holds its constants. */
static vly_program program_of(const vly_lowering *l, const vly_op_launch *launch, uint64_t constants,
                              vly_constant room[VLY_CONSTANT_ACTIVATION + 1]) {
    vly_program program = {.name = l->call->name,
                           .span = l->call->op->span,
                           .entry = "main",
                           .code = code_of(launch),
                           .other_code = {VLY_CODE_DXIL, launch->kernel->dxil[launch->variant]},
                           .tuned_kernel = launch->kernel->is_tuned ? launch->kernel->name : NULL,
                           .constants.items = room,
                           .is_built_in = true};
    for (uint32_t id = 0; id <= VLY_CONSTANT_ACTIVATION; id++) {
        if (constants >> id & 1)
            room[program.constants.count++] = (vly_constant){id, VLY_U32, constant_of(launch, id)};
    }
    program.constants.capacity = program.constants.count;
    return program;
}

static vly_status find_program(vly_lowering *l, const vly_op_launch *launch, uint64_t constants,
                               size_t *index) {
    for (*index = l->first_program; *index < l->job->programs.count; ++*index) {
        if (is_program_of(&l->job->programs.items[*index], launch))
            return VLY_OK;
    }
    vly_constant *room = VLY_NEW(l->arena, vly_constant, VLY_CONSTANT_ACTIVATION + 1);
    VLY_TRY_ALLOC(room);
    VLY_APPEND(l->arena, l->job->programs, program_of(l, launch, constants, room));
    l->has_tuned_launch |= launch->kernel->is_tuned;
    return VLY_OK;
}

const vly_target *vly_lowering_target(vly_lowering *lowering) {
    lowering->wants_target = true;
    return lowering->target;
}

bool vly_launch_fits(vly_lowering *lowering, const vly_op_launch *launch) {
    const vly_target *target = vly_lowering_target(lowering);
    vly_code code = code_of(launch);
    if (!target || !code.bytes.size)
        return false;
    vly_constant room[VLY_CONSTANT_ACTIVATION + 1];
    vly_program program = program_of(lowering, launch, needs_of(code).constants, room);
    return target->can_run(target->user, &program);
}

static void write_record(const vly_lowering *l, const vly_tensor *given, uint32_t *record) {
    static const vly_tensor absent = {0};
    const vly_tensor *tensor = vly_tensor_is_present(given) ? given : &absent;
    if (tensor != &absent && !tensor->is_temporary)
        record[VLY_RECORD_BASE] = (uint32_t)(l->call->bindings[tensor->source].range.offset_bytes / 4);
    record[VLY_RECORD_FIRST] = tensor->first;
    record[VLY_RECORD_LAST] = tensor->last;
    record[VLY_RECORD_RANK] = tensor->rank;
    record[VLY_RECORD_COUNT] = vly_tensor_count(tensor);
    record[VLY_RECORD_RUNS] =
        vly_tensor_runs(tensor, record + VLY_RECORD_RUN_SIZES, record + VLY_RECORD_RUN_STRIDES);
    for (uint32_t axis = 0; axis < VLY_MAX_RANK; axis++) {
        record[VLY_RECORD_SIZES + axis] = axis < tensor->rank ? tensor->sizes[axis] : 1;
        record[VLY_RECORD_STRIDES + axis] = axis < tensor->rank ? tensor->strides[axis] : 0;
    }
}

static void write_arguments(const vly_lowering *l, const vly_op_launch *launch, uint32_t *words) {
    words[VLY_ARG_ALPHA] = vly_float_param(launch->activation.alpha);
    words[VLY_ARG_BETA] = vly_float_param(launch->activation.beta);
    words[VLY_ARG_HAS_SCALE_BIAS] = launch->scale_bias.is_present;
    words[VLY_ARG_SCALE] = vly_float_param(launch->scale_bias.scale);
    words[VLY_ARG_BIAS] = vly_float_param(launch->scale_bias.bias);
    memcpy(words + VLY_ARG_PARAMS, launch->params, sizeof launch->params);
    for (size_t slot = 0; slot < VLY_MAX_TENSORS; slot++)
        write_record(l, launch->tensors[slot], words + VLY_ARG_RECORDS + slot * VLY_RECORD_WORDS);
}

/* Whole, since an API's alignment for offsets may be coarser than DirectML's. */
static vly_status bind_buffer(vly_lowering *l, vly_binding binding, size_t resource, vly_dispatch *dispatch) {
    VLY_APPEND(l->arena, binding.ranges,
               (vly_range){resource, 0, l->job->resources.items[resource].size_bytes});
    VLY_APPEND(l->arena, dispatch->bindings, binding);
    return VLY_OK;
}

static vly_status bind_tensor(vly_lowering *l, const vly_tensor *tensor, uint32_t slot,
                              vly_dispatch *dispatch) {
    vly_binding binding = {.name = "an absent tensor",
                           .span = l->call->span,
                           .slot = {0, VLY_BINDING_TENSORS + slot},
                           .kind = VLY_VIEW_STORAGE_BUFFER,
                           .is_known_unwritten = !vly_tensor_is_present(tensor) || !tensor->is_output};
    if (!vly_tensor_is_present(tensor)) {
        if (l->placeholder == VLY_NOT_FOUND)
            VLY_TRY(add_buffer(l, "placeholder", sizeof(uint32_t), (vly_slice){0}, &l->placeholder));
        return bind_buffer(l, binding, l->placeholder, dispatch);
    }
    binding.name = tensor->name;
    binding.writable = tensor->is_output;
    if (tensor->is_temporary)
        return bind_buffer(l, binding, tensor->source, dispatch);
    binding.span = l->call->bindings[tensor->source].span;
    return bind_buffer(l, binding, l->call->bindings[tensor->source].range.resource, dispatch);
}

static vly_status bind_arguments(vly_lowering *l, const uint32_t *words, vly_dispatch *dispatch) {
    vly_slice bytes = {(const char *)words, VLY_ARG_WORDS * sizeof *words};
    vly_binding binding = {.name = "arguments",
                           .span = l->call->span,
                           .slot = {0, VLY_BINDING_ARGUMENTS},
                           .kind = VLY_VIEW_CONSTANT_BUFFER};
    size_t resource;
    VLY_TRY(add_buffer(l, "arguments", bytes.size, bytes, &resource));
    return bind_buffer(l, binding, resource, dispatch);
}

/* PTX takes plain addresses, and has no registers to spare for adding a base to them. */
static void pass_by_value(const uint32_t *words, vly_dispatch *dispatch) {
    dispatch->push_constants = (vly_slice){(const char *)words, VLY_ARG_PTX_WORDS * sizeof *words};
    for (size_t slot = 0; slot < VLY_PTX_BUFFERS; slot++) {
        vly_range *range = dispatch->bindings.items[slot].ranges.items;
        range->offset_bytes =
            words[VLY_ARG_RECORDS + slot * VLY_RECORD_WORDS + VLY_RECORD_BASE] * sizeof *words;
        range->size_bytes -= range->offset_bytes;
    }
}

static vly_status add_dispatch(vly_lowering *l, const vly_op_launch *launch, uint64_t groups,
                               uint64_t threads) {
    const char *name = l->call->op->row->name;
    if (groups == 0)
        return VLY_OK;
    vly_code code = code_of(launch);
    if (!code.bytes.size)
        return vly_bad_input(l->diags, l->call->span,
                             "a fault in Volley: kernel '%s' lacks a variant that %s needs",
                             launch->kernel->name, name);
    if (threads > UINT32_MAX || groups > (uint64_t)MAX_GROUPS_ON_AXIS * MAX_GROUPS_ON_AXIS)
        return vly_unsupported(l->diags, l->call->span, "%s is too large to run in one dispatch", name);
    uint32_t rows = (uint32_t)((groups + MAX_GROUPS_ON_AXIS - 1) / MAX_GROUPS_ON_AXIS);
    vly_dispatch dispatch = {.groups = {(uint32_t)((groups + rows - 1) / rows), rows, 1}};

    uint32_t *words = VLY_NEW(l->arena, uint32_t, VLY_ARG_WORDS);
    VLY_TRY_ALLOC(words);
    words[VLY_ARG_THREADS] = (uint32_t)threads;
    words[VLY_ARG_GROUPS] = (uint32_t)groups;
    words[VLY_ARG_GROUPS_X] = dispatch.groups[0];
    write_arguments(l, launch, words);
    if (code.format != VLY_CODE_PTX)
        VLY_TRY(bind_arguments(l, words, &dispatch));

    module_needs needs = needs_of(code);
    for (uint32_t slot = 0; slot < VLY_MAX_TENSORS; slot++) {
        if (needs.bindings >> (VLY_BINDING_TENSORS + slot) & 1)
            VLY_TRY(bind_tensor(l, launch->tensors[slot], slot, &dispatch));
    }
    if (code.format == VLY_CODE_PTX)
        pass_by_value(words, &dispatch);
    VLY_TRY(find_program(l, launch, needs.constants, &dispatch.program));
    VLY_APPEND(l->arena, l->job->steps,
               (vly_step){.kind = VLY_STEP_DISPATCH, .span = l->call->span, .dispatch = dispatch});
    return VLY_OK;
}

vly_status vly_launch_threads(vly_lowering *lowering, const vly_op_launch *launch, uint64_t count) {
    return add_dispatch(lowering, launch, vly_size_add(count, VLY_GROUP_SIZE - 1) / VLY_GROUP_SIZE, count);
}

vly_status vly_launch_groups(vly_lowering *lowering, const vly_op_launch *launch, uint64_t count) {
    return add_dispatch(lowering, launch, count, 0);
}

vly_status vly_lower_temporary(vly_lowering *lowering, vly_dtype type, uint32_t rank, const uint32_t *sizes,
                               vly_tensor *tensor) {
    uint64_t count = vly_size_product(sizes, rank);
    if (count == 0 || count > UINT32_MAX)
        return vly_unsupported(lowering->diags, lowering->call->span,
                               "%s needs a temporary tensor outside 1 to 2^32 - 1 elements",
                               lowering->call->op->row->name);
    vly_tensor fresh = {.name = "a temporary",
                        .type = type,
                        .rank = rank,
                        .last = (uint32_t)count - 1,
                        .is_temporary = true,
                        .is_output = true};
    memcpy(fresh.sizes, sizes, rank * sizeof *sizes);
    vly_tensor_pack(&fresh);
    *tensor = fresh;
    return add_buffer(lowering, "temporary", vly_tensor_bytes(tensor), (vly_slice){0}, &tensor->source);
}

vly_status vly_lower_copy(vly_lowering *lowering, const vly_tensor *source, const vly_tensor *target) {
    VLY_PREFER(vly_stream_copy(lowering, source, target));
    vly_op_launch launch = {&vly_kernel_copy, .tensors = {source, target}};
    return vly_launch_threads(lowering, &launch, vly_tensor_count(target));
}

vly_status vly_lower_fill(vly_lowering *lowering, const vly_tensor *target, uint64_t bits) {
    VLY_PREFER(vly_stream_fill(lowering, target, bits));
    vly_op_launch launch = {&vly_kernel_fill, .tensors = {target}};
    vly_launch_set(&launch, 0, &bits, 2);
    return vly_launch_threads(lowering, &launch, vly_tensor_count(target));
}

static vly_status lower_call(vly_lowering *l) {
    const vly_op *op = l->call->op;
    size_t first_step = l->job->steps.count;
    l->first_program = l->job->programs.count;
    l->placeholder = VLY_NOT_FOUND;
    VLY_TRY(vly_op_verdict(op, op->row->lower(l, op), l->diags));
    for (size_t i = first_step; i < l->job->steps.count; i++) {
        l->job->steps.items[i].dispatch.continues = i > first_step;
        l->job->steps.items[i].dispatch.has_fixed_ranges = true;
    }
    return VLY_OK;
}

/* What outlasts the first lowering. */
typedef struct kept_call {
    vly_op_call call;
    vly_tuner tuner;
} kept_call;

static vly_status lower_for_target(const void *user, const vly_target *target, vly_arena *arena,
                                   vly_diags *diags, vly_job *job) {
    const kept_call *kept = user;
    vly_job before = *job;
    vly_lowering lowering = {arena, &kept->call,      diags,
                             job,   .target = target, .wants_ptx = kept->tuner.wants_ptx};
    VLY_TRY(lower_call(&lowering));
    if (!lowering.has_tuned_launch) {
        job->resources.count = before.resources.count;
        job->programs.count = before.programs.count;
        job->steps.count = before.steps.count;
    }
    return VLY_OK;
}

vly_status vly_op_lower(vly_arena *arena, const vly_op_call *call, vly_diags *diags, vly_job *job) {
    VLY_TRY(vly_op_check_call(job, call, diags));
    vly_lowering lowering = {arena, call, diags, job};
    size_t first_step = job->steps.count;
    VLY_TRY(lower_call(&lowering));
    if (job->steps.count > first_step)
        job->steps.items[first_step].dispatch.work = vly_op_work(call->op);
    if (!lowering.wants_target || job->steps.count == first_step)
        return VLY_OK;
    kept_call *kept = VLY_NEW(arena, kept_call, 1);
    VLY_TRY_ALLOC(kept);
    *kept = (kept_call){*call, {lower_for_target, kept, lowering.wants_ptx}};
    job->steps.items[first_step].dispatch.tuner = &kept->tuner;
    return VLY_OK;
}
