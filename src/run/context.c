#include "run/context.h"

#include "base/desc.h"
#include "base/file.h"
#include "platform/system.h"

static void ignore_activity(void *user, vly_activity activity, vly_span span) {
    (void)user, (void)activity, (void)span;
}

static void ignore_device(void *user, const vly_device_info *info) {
    (void)user, (void)info;
}

static void ignore_compiler(void *user, const char *name, const char *version) {
    (void)user, (void)name, (void)version;
}

static void ignore_expectation(void *user) {
    (void)user;
}

static void report_compiling(void *user, vly_span span) {
    vly_context *context = user;
    context->compile_began_ns = vly_os_now_ns();
    vly_context_activity(context, VLY_COMPILING, span);
}

static void report_compiled(void *user, const char *name, const char *version) {
    vly_context *context = user;
    context->compile_ns += vly_os_now_ns() - context->compile_began_ns;
    context->observer.compiler_used(context->observer.user, name, version);
}

static const char *default_cache_folder(vly_arena *arena) {
    const char *folder = vly_os_environment("VOLLEY_CACHE_DIR");
    if (folder)
        return vly_arena_string(arena, folder);
    folder = vly_os_cache_folder(arena);
    return folder ? vly_path_join(arena, folder, "volley") : NULL;
}

static vly_status set_up(vly_context *context, const vly_settings *given, vly_diags *diags) {
    vly_settings *settings = &context->settings;
    VLY_TRY(vly_desc_copy(settings, sizeof *settings, given, diags));
    const char **texts[] = {&settings->api,          &settings->device,          &settings->compiler,
                            &settings->cache_folder, &settings->helper_program,  &settings->failures_folder,
                            &settings->capture_path, &settings->compiler_options};
    for (size_t i = 0; i < VLY_COUNTOF(texts); i++) {
        if (*texts[i])
            VLY_TRY_ALLOC(*texts[i] = vly_arena_string(context->arena, *texts[i]));
    }
    vly_slice rest = vly_slice_of(settings->compiler_options ? settings->compiler_options : ""), word;
    while (vly_slice_split(&rest, ' ', &word)) {
        const char *copy = vly_arena_copy(context->arena, word.data, word.size);
        VLY_TRY_ALLOC(copy);
        if (*copy)
            VLY_APPEND(context->arena, context->compiler_options, copy);
    }
    if (!settings->cache_folder)
        settings->cache_folder = default_cache_folder(context->arena);

    context->observer =
        (vly_observer){ignore_activity, ignore_device, ignore_compiler, ignore_expectation, NULL};
    context->choice.selector = settings->device;
    VLY_TRY(vly_backend_find(settings->api, diags, &context->backend));
    VLY_TRY(vly_toolbox_init(&context->toolbox, context->arena, settings, diags));
    context->toolbox.on_compiling = report_compiling;
    context->toolbox.on_compiled = report_compiled;
    context->toolbox.user = context;
    return VLY_OK;
}

vly_status vly_context_create(const vly_settings *settings, vly_diags *diags, vly_context **context) {
    *context = NULL;
    vly_arena *arena = vly_arena_create();
    vly_context *made = arena ? VLY_NEW(arena, vly_context, 1) : NULL;
    vly_status status = VLY_NO_MEMORY;
    if (made) {
        made->arena = arena;
        status = set_up(made, settings, diags);
    }
    if (status == VLY_OK)
        *context = made;
    else
        vly_arena_destroy(arena);
    return status;
}

static void close_slot(vly_device_slot *slot) {
    if (slot->device)
        slot->device->backend->close(slot->device);
    vly_diags_destroy(slot->failure_diags);
    *slot = (vly_device_slot){0};
}

void vly_context_destroy(vly_context *context) {
    if (!context)
        return;
    vly_toolbox_close(&context->toolbox);
    for (size_t i = 0; i < VLY_COUNTOF(context->slots); i++)
        close_slot(&context->slots[i]);
    vly_arena_destroy(context->arena);
}

static vly_status open_slot(vly_context *context, const vly_backend *backend, vly_layer_use use,
                            vly_device_slot *slot) {
    VLY_TRY_ALLOC(slot->failure_diags = vly_diags_create());
    vly_context_activity(context, VLY_OPENING_DEVICE, VLY_NOWHERE);
    for (size_t i = 0;
         use != VLY_NO_LAYER && backend->validates_whole_process && i < VLY_COUNTOF(context->slots); i++) {
        vly_device_slot *other = &context->slots[i];
        if (other->device && other->device->backend == backend && !other->holders)
            close_slot(other);
    }
    vly_open_desc desc = {.validate = use != VLY_NO_LAYER,
                          .choose = vly_device_choose,
                          .user = &context->choice,
                          .checks_shaders = use == VLY_LAYER_CHECKS_SHADERS,
                          .captures = context->settings.capture_path != NULL,
                          .traces_rays = context->traces_rays,
                          .wants_ptx = context->wants_ptx,
                          .uses_compute_queue = context->settings.compute_queue};
    slot->failure = backend->open(&desc, slot->failure_diags, &slot->device);
    if (slot->failure == VLY_OK) {
        context->observer.device_opened(context->observer.user, &slot->device->caps.info);
        slot->device->diags = NULL;
    }
    vly_context_activity(context, VLY_READING, VLY_NOWHERE);
    return VLY_OK;
}

static bool may_take_ptx(const vly_backend *backend) {
    return backend->accepts >> VLY_CODE_PTX & 1;
}

void vly_context_want_ptx(vly_context *context) {
    for (size_t i = 0; i < VLY_COUNTOF(context->slots); i++) {
        const vly_device *device = context->slots[i].device;
        if (device && may_take_ptx(device->backend) && !device->caps.offers_ptx)
            return;
    }
    context->wants_ptx = true;
}

vly_status vly_context_device(vly_context *context, const vly_backend *backend, bool validate,
                              vly_diags *diags, vly_device **device) {
    bool checks_calls = validate || context->settings.validate;
    return vly_context_layered_device(context, backend, checks_calls ? VLY_LAYER_CHECKS_CALLS : VLY_NO_LAYER,
                                      diags, device);
}

vly_status vly_context_layered_device(vly_context *context, const vly_backend *backend, vly_layer_use use,
                                      vly_diags *diags, vly_device **device) {
    backend = backend ? backend : context->backend;
    if (context->only_backend && context->only_backend != backend) {
        context->refused_backend = backend;
        return VLY_CANCELLED;
    }
    context->only_backend = NULL;
    bool traces_rays = context->traces_rays && backend->has_ray_devices;
    bool wants_ptx = context->wants_ptx && may_take_ptx(backend);
    size_t index = 0;
    while (vly_backend_at(index) != backend)
        index++;
    vly_device_slot *slot =
        &context->slots[((index * 2 + traces_rays) * 2 + wants_ptx) * VLY_LAYER_USE_COUNT + use];
    if (!slot->failure_diags)
        VLY_TRY(open_slot(context, backend, use, slot));
    if (slot->failure == VLY_OK) {
        *device = slot->device;
        return VLY_OK;
    }
    /* Whatever the cause, this is the machine's fault, which no test may expect or invert. */
    vly_diags_append(diags, slot->failure_diags);
    return VLY_UNAVAILABLE;
}

vly_status vly_context_device_info(vly_context *context, const char *api, vly_diags *diags,
                                   vly_device_info *info, size_t info_size) {
    const vly_backend *backend = NULL;
    vly_device *device;
    if (api)
        VLY_TRY(vly_backend_find(api, diags, &backend));
    VLY_TRY(vly_context_device(context, backend, false, diags, &device));
    vly_device_info copy = device->caps.info;
    const char **texts[] = {&copy.name, &copy.driver, &copy.driver_version};
    for (size_t i = 0; i < VLY_COUNTOF(texts); i++)
        VLY_TRY_ALLOC(*texts[i] = vly_arena_string(context->arena, *texts[i]));
    memset(info, 0, info_size);
    memcpy(info, &copy, VLY_MIN(info_size, sizeof copy));
    return VLY_OK;
}

static vly_device_slot *slot_of(vly_context *context, const vly_device *device) {
    vly_device_slot *slot = context->slots;
    while (slot->device != device)
        slot++;
    return slot;
}

void vly_context_hold(vly_context *context, const vly_device *device) {
    slot_of(context, device)->holders++;
}

void vly_context_release(vly_context *context, const vly_device *device) {
    vly_device_slot *slot = slot_of(context, device);
    slot->device->span = VLY_NOWHERE;
    context->has_lost_device |= device->is_lost;
    /* Layers mute a message after a few repeats, which would let a later job pass. */
    if (--slot->holders == 0 && (device->is_lost || device->validation_errors || device->validation_warnings))
        close_slot(slot);
}
