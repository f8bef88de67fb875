/* What is kept from job to job because it is slow to get: the device and the compilers. */
#ifndef VLY_RUN_CONTEXT_H
#define VLY_RUN_CONTEXT_H

#include "backend/registry.h"
#include "compiler/toolbox.h"
#include "vly/context.h"

typedef enum vly_activity {
    VLY_STARTING_JOB, /* the next of a sweep, which has a time limit of its own */
    VLY_READING,
    VLY_OPENING_DEVICE,
    VLY_COMPILING,
    VLY_RUNNING,
    VLY_CHECKING,
    VLY_ACTIVITY_COUNT
} vly_activity;

/* Tells a supervisor what it needs to give a verdict even if this process never speaks again. */
typedef struct vly_observer {
    void (*activity)(void *user, vly_activity activity, vly_span span);
    void (*device_opened)(void *user, const vly_device_info *info);
    void (*compiler_used)(void *user, const char *name, const char *version);
    void (*failure_expected)(void *user);
    void *user;
} vly_observer;

/* A device, or the memory of why it cannot be had. */
typedef struct vly_device_slot {
    vly_device *device;
    vly_status failure;
    vly_diags *failure_diags;
    size_t holders;
} vly_device_slot;

/* What the API's validation layer is there for. Each use has a device of its own. */
typedef enum vly_layer_use {
    VLY_NO_LAYER,
    VLY_LAYER_CHECKS_CALLS,
    VLY_LAYER_CHECKS_SHADERS,
    VLY_LAYER_USE_COUNT
} vly_layer_use;

struct vly_executor;
struct vly_step;

/* Runs a job in place of vly_executor_run, for a benchmark. */
typedef struct vly_delegate {
    vly_status (*run)(void *user, struct vly_executor *executor, vly_diags *diags);
    void *user;
} vly_delegate;

/* Sees every run of a job on a device, and the end of each dispatch, for a comparison. Such a run saves no
 * file. */
typedef struct vly_follower {
    vly_status (*begin_run)(void *user, struct vly_executor *executor);
    vly_status (*end_dispatch)(void *user, struct vly_executor *executor, const struct vly_step *step);
    void *user;
} vly_follower;

struct vly_context {
    vly_arena *arena;
    vly_settings settings;
    vly_strings compiler_options; /* those of the settings, word by word */
    const vly_backend *backend;   /* the default */
    vly_device_choice choice;
    /* For each back end: without and with rays, and without and with PTX. */
    vly_device_slot slots[VLY_MOST_BACKENDS * 4 * VLY_LAYER_USE_COUNT];
    bool traces_rays, wants_ptx; /* some job so far has, so from then on all get the device for it */
    /* Two APIs' drivers may not get along in one process. While `only_backend` is set, asking for another is
     * VLY_CANCELLED and sets `refused_backend`; asking for that one clears it, as the task has then begun. */
    const vly_backend *only_backend, *refused_backend;
    vly_toolbox toolbox;
    vly_observer observer; /* its functions are never NULL */
    bool has_lost_device;
    unsigned capture_count;
    /* For run/pictures.h. A worker starts it afresh with each file. */
    struct vly_picture_state {
        const char *test_path; /* or NULL */
        unsigned count;
        bool failure_is_expected;
    } pictures;
    vly_delegate delegate;                 /* vly_execute asks it, if it has a `run` */
    vly_follower follower;                 /* all NULL, or none */
    uint64_t compile_ns, compile_began_ns; /* of all compiles so far; of the latest */
};

/* Opens the device on first use; NULL is the default back end. It validates if the settings say so, or if
 * `validate` does. */
vly_status vly_context_device(vly_context *context, const vly_backend *backend, bool validate,
                              vly_diags *diags, vly_device **device);
/* Likewise, whatever the settings say of validation. */
vly_status vly_context_layered_device(vly_context *context, const vly_backend *backend, vly_layer_use use,
                                      vly_diags *diags, vly_device **device);
/* Sets `wants_ptx`, unless it is already known that another device would gain nothing. */
void vly_context_want_ptx(vly_context *context);
/* For as long as one has objects on it. A device that can no longer be trusted closes when the last lets go.
 */
void vly_context_hold(vly_context *context, const vly_device *device);
void vly_context_release(vly_context *context, const vly_device *device);

static inline void vly_context_activity(vly_context *context, vly_activity activity, vly_span span) {
    context->observer.activity(context->observer.user, activity, span);
}

#endif
