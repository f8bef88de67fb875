/* The text of a built-in kernel in PTX. See job/ptx.h. */
#ifndef VLY_SHADER_PTX_H
#define VLY_SHADER_PTX_H

#include "base/arena.h"
#include "job/gpu.h"

/* A bit for each constant that the text names. */
uint64_t vly_ptx_constants(vly_slice code);
/* The whole text, with the constants' values; one that is not given is 0. NULL when out of memory. */
const char *vly_ptx_specialize(vly_arena *arena, vly_slice code, const vly_constant *constants, size_t count);

#endif
