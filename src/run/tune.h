/* Replaces dispatches by those that their tuners make for a device. */
#ifndef VLY_RUN_TUNE_H
#define VLY_RUN_TUNE_H

#include "run/plan.h"

bool vly_job_is_tunable(const vly_job *job);
bool vly_job_wants_ptx(const vly_job *job);

/* Before vly_plan_finish. It moves steps, and appends resources, and programs that are yet to be inspected.
 */
vly_status vly_plan_tune(vly_arena *arena, vly_plan *plan, vly_device *device, vly_diags *diags);

/* Where a step of the job that was given starts among the plan's. The count of steps gives the plan's. */
static inline size_t vly_plan_step(const vly_plan *plan, size_t given_step) {
    return plan->moved_steps ? plan->moved_steps[given_step] : given_step;
}

#endif
