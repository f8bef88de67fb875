/* Takes a case from its desc to its verdict. */
#include <inttypes.h>
#include <stdlib.h>

#include "ops/harness/host_ptx.h"
#include "ops/harness/storage.h"
#include "ops/matmul/hopper.h"
#include "ops/matmul/tile_choice.h"
#include "run/execute.h"
#include "run/prepare.h"
#include "run/tune.h"
#include "shader/spirv.h"

static vly_context *context;

static vly_context *open_device(fixture *t) {
    const char *device = getenv("VOLLEY_TEST_DEVICE");
    vly_settings settings = {sizeof settings, getenv("VOLLEY_TEST_API"),
                             .device = device ? device : "llvmpipe",
                             .validate = getenv("VOLLEY_TEST_VALIDATE") != NULL};
    if (context)
        return context;
    assert_ok(t, vly_context_create(&settings, t->diags, &context));
    context->wants_ptx = true;
    return context;
}

vly_target test_target(fixture *t) {
    vly_device *device;
    assert_ok(t, vly_context_device(open_device(t), NULL, false, t->diags, &device));
    return (vly_target){&device->caps.info, &device->caps.hardware};
}

void require_hopper_kernel(fixture *t) {
    vly_target target = test_target(t);
    if (!vly_kernel_product_hopper.ptx.size || !vly_fragments_of(&target).size)
        skip();
}

bool is_thorough(void) {
    return getenv("VOLLEY_TEST_TUNED") != NULL;
}

int close_device(void **state) {
    (void)state;
    if (context)
        vly_context_destroy(context);
    context = NULL;
    return 0;
}

static bool has_name(const op_case *c, size_t index, const char *name) {
    return index < c->tensors.count && vly_streq(c->tensors.items[index]->name, name);
}

static void describe_tensors(op_case *c) {
    for (size_t i = 0; i < c->tensors.count; i++) {
        const tensor *x = c->tensors.items[i];
        bool is_item = strchr(x->name, '[') != NULL;
        if (!has_name(c, i - 1, x->name))
            vly_text_format(&c->fields, "%.*s: %s", (int)strcspn(x->name, "["), x->name, is_item ? "[" : "");
        vly_text_put(&c->fields, "{");
        case_uints(c, "Sizes", x->shape.sizes, x->shape.rank);
        if (x->has_strides)
            case_uints(c, "Strides", x->strides, x->shape.rank);
        case_field(c, "DataType: %s}%s", vly_dtype_name(x->type),
                   is_item && !has_name(c, i + 1, x->name) ? "]" : "");
    }
}

static size_t resource_of(const op_case *c, const tensor *x) {
    size_t index = 0;
    while (c->tensors.items[index] != (x->host ? x->host : x))
        index++;
    return index;
}

static const uint8_t *first_content(const tensor *x) {
    return x->is_output ? x->initial : x->bytes;
}

/* Resource i is tensor i's. */
static vly_op_binding *bind_tensors(const op_case *c, const vly_op *op, vly_job *job) {
    const vly_op_interface *interface = vly_op_interface_of(op);
    vly_op_binding *bindings = VLY_NEW(c->t->arena, vly_op_binding, interface->needs.count);
    size_t item = 0;
    for (size_t i = 0; i < c->tensors.count; i++) {
        const tensor *x = c->tensors.items[i];
        vly_resource *resource = VLY_PUSH(c->t->arena, job->resources);
        *resource = (vly_resource){.name = x->name,
                                   .size_bytes = x->size_bytes,
                                   .initial = {(const char *)first_content(x), x->size_bytes}};
        size_t point;
        vly_slice name = {x->name, strcspn(x->name, "[")};
        assert_ok(c->t, vly_names_require(VLY_NAMES_OF_LIST(interface->points), name, "tensor", c->t->diags,
                                          VLY_NOWHERE, &point));
        item = has_name(c, i - 1, x->name) ? item + 1 : 0;
        bindings[interface->points.items[point].first + item] =
            (vly_op_binding){true, {resource_of(c, x), x->offset_bytes, x->size_bytes - x->offset_bytes}};
    }
    return bindings;
}

static void show_case(const op_case *c) {
    vly_slice rest = vly_text_slice(&c->fields), line;
    print_error("%s%s, from random state %" PRIu64 ":\n", c->type, c->is_tuned ? ", tuned" : "", c->seed);
    while (vly_slice_next_line(&rest, &line))
        print_error("  %.*s\n", VLY_SLICE_ARGS(line));
}

#define require(c, condition, ...)                                                                           \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            show_case(c);                                                                                    \
            fail_msg(__VA_ARGS__);                                                                           \
        }                                                                                                    \
    } while (0)

static bool matches(const tensor *x, uint64_t actual_bits, uint64_t expected_bits) {
    if (actual_bits == expected_bits)
        return true;
    double actual = element_value(x->type, actual_bits), expected = element_value(x->type, expected_bits);
    if (!isfinite(actual) || !isfinite(expected))
        return isnan(actual) && isnan(expected);
    /* Distinct 64-bit integers may be one double. */
    if (!vly_dtype_in(x->type, VLY_DTS_ANY_FLOAT) && actual == expected)
        return false;
    return fabs(actual - expected) <= x->abs + x->rel * fabs(expected);
}

/* Puts back what each element held at first, so that whatever else has changed stands out. */
static void compare_output(const op_case *c, const tensor *x, uint8_t *content) {
    for (uint32_t i = 0; i < x->count; i++) {
        uint64_t actual = load_element(x, content, i), expected = get_bits(x, i);
        require(c, x->states[i] != ELEMENT_UNSET, "the reference leaves %s[%u] unset", x->name, i);
        require(c, x->states[i] == ELEMENT_IGNORED || matches(x, actual, expected),
                "%s[%u] is %.9g (0x%" PRIx64 "), not %.9g (0x%" PRIx64 ")", x->name, i,
                element_value(x->type, actual), actual, get(x, i), expected);
        store_element(x, content, i, load_element(x, x->initial, i));
    }
}

static void compare(const op_case *c, const vly_outcome *outcome) {
    for (size_t i = 0; i < c->tensors.count; i++) {
        const tensor *owner = c->tensors.items[i];
        uint8_t *content =
            (uint8_t *)vly_arena_copy(c->t->arena, outcome->contents[i].data, owner->size_bytes);
        for (size_t j = 0; j < c->tensors.count; j++) {
            if (c->tensors.items[j]->is_output && resource_of(c, c->tensors.items[j]) == i)
                compare_output(c, c->tensors.items[j], content);
        }
        require(c, memcmp(content, first_content(owner), owner->size_bytes) == 0,
                "a stray write hit the buffer of %s", owner->name);
    }
}

static bool has_wide_tensor(const op_case *c) {
    bool found = false;
    for (size_t i = 0; i < c->tensors.count; i++)
        found |= vly_dtypes[c->tensors.items[i]->type].width == 64;
    return found;
}

static void require_no_features(const op_case *c, const vly_plan *plan) {
    for (size_t i = 0; i < plan->job->programs.count; i++) {
        for (size_t j = 0; j < plan->interfaces[i].capabilities.count; j++) {
            uint32_t capability = plan->interfaces[i].capabilities.items[j];
            require(c, capability == SpvCapabilityShader,
                    "a kernel for narrow types needs SPIR-V capability %u", capability);
        }
    }
}

static vly_status plan_case(op_case *c, vly_job *job, vly_plan *plan) {
    vly_op_call call = {.name = c->type};
    describe_tensors(c);
    VLY_TRY(read_op(c->t, c->type, vly_text_string(&c->fields), &call.op));
    call.bindings = bind_tensors(c, call.op, job);
    VLY_TRY(vly_op_lower(c->t->arena, &call, c->t->diags, job));
    return vly_plan_create(c->t->arena, open_device(c->t)->backend, job, c->t->diags, plan);
}

/* Keeps the inputs in view as well: the executor reads back only what a binding admits to writing. */
static void watch_every_buffer(const vly_plan *plan) {
    for (size_t i = 0; i < plan->job->steps.count; i++) {
        for (size_t j = 0; j < plan->job->steps.items[i].dispatch.bindings.count; j++) {
            vly_binding *binding = &plan->job->steps.items[i].dispatch.bindings.items[j];
            binding->writable = binding->kind == VLY_VIEW_STORAGE_BUFFER;
        }
    }
}

static void run_plan(op_case *c, const vly_plan *plan) {
    fixture *t = c->t;
    vly_outcome outcome;
    watch_every_buffer(plan);
    vly_status status = vly_execute(open_device(t), t->arena, plan, (vly_execute_desc){.keep_contents = true},
                                    t->diags, &outcome);
    if (status == VLY_UNSUPPORTED && has_wide_tensor(c)) {
        print_message("%s not run: %s", c->type, vly_diags_text(t->diags, false));
        vly_diags_truncate(t->diags, 0);
        return;
    }
    require(c, status == VLY_OK && !vly_diags_gravest(t->diags), "%s", vly_diags_text(t->diags, false));
    compare(c, &outcome);
}

/* NULL stands for any. */
static bool runs_tuned_kernel(const vly_job *job, const char *name) {
    for (size_t i = 0; i < job->steps.count; i++) {
        const char *kernel = job->programs.items[job->steps.items[i].dispatch.program].tuned_kernel;
        if (kernel && (!name || vly_streq(kernel, name)))
            return true;
    }
    return false;
}

/* Only a case that names the kernel in PTX gets it, from the host if the device has no PTX. */
static void steer_choice(const op_case *c, vly_device *device) {
    vly_hardware *hardware = &device->caps.hardware;
    hardware->tunes_small_work = c->tunes_small_work || is_thorough();
    hardware->takes_ptx = c->tuned_kernel && vly_streq(c->tuned_kernel, HOPPER_KERNEL);
    if (hardware->takes_ptx && !device->caps.offers_ptx)
        take_ptx_on_host(device);
}

static void run_tuned(op_case *c, const vly_job *job) {
    vly_plan plan;
    vly_device *device;
    if (vly_context_device(open_device(c->t), NULL, false, NULL, &device) == VLY_OK)
        steer_choice(c, device);
    vly_status status = vly_prepare(open_device(c->t), c->t->arena, job, false, c->t->diags, &plan);
    require(c, status == VLY_OK, "%s", vly_diags_text(c->t->diags, false));
    if (c->tuned_kernel && !runs_tuned_kernel(plan.job, c->tuned_kernel)) {
        require(c, plan.refused_programs, "the tuned kernel %s was not chosen", c->tuned_kernel);
        print_message("%s: the device cannot run %s\n", c->type, c->tuned_kernel);
    }
    c->is_tuned = runs_tuned_kernel(plan.job, NULL);
    if (c->is_tuned)
        run_plan(c, &plan);
    vly_plan_release(context, &plan);
}

void case_run(op_case *c) {
    vly_job job = {0};
    vly_plan plan;
    vly_status status = plan_case(c, &job, &plan);
    require(c, status == VLY_OK, "%s", vly_diags_text(c->t->diags, false));
    if (status != VLY_OK)
        return;
    if (!has_wide_tensor(c))
        require_no_features(c, &plan);
    if (!c->skips_general)
        run_plan(c, &plan);
    if (c->tuned_kernel || vly_job_is_tunable(&job))
        run_tuned(c, &job);
    if (c->skips_general && !c->is_tuned)
        run_plan(c, &plan);
}
