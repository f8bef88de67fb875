/* How a built-in kernel in NVIDIA's PTX is launched. Kernels include this too.
 *
 * Its entry point takes two structs: the addresses of its buffers, by binding, and its push constants. Its
 * shared memory is one array of no stated size. */
#ifndef VLY_JOB_PTX_H
#define VLY_JOB_PTX_H

#define VLY_PTX_ENTRY "entry"
#define VLY_PTX_BUFFERS 4
/* The text lacks its first lines, which are these. The target is Hopper, and no later chip. */
#define VLY_PTX_HEADING ".version 8.0\n.target sm_90a\n.address_size 64\n"
/* With an ID after it, this stands for the value of that specialization constant. */
#define VLY_PTX_CONSTANT "?constant"

#endif
