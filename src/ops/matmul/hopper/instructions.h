/* The PTX that the kernel is made of. Addresses have 64 bits in buffers, and 32 in shared memory. */
#ifndef VLY_OPS_MATMUL_HOPPER_INSTRUCTIONS_H
#define VLY_OPS_MATMUL_HOPPER_INSTRUCTIONS_H

#include "ops/matmul/hopper/machine.h"

#define DEVICE static inline __attribute__((device, always_inline))
#define UNROLL _Pragma("unroll")
#define LOOP _Pragma("nounroll")

/* For an operand. The back end writes the value in its place, before the driver compiles the kernel. */
#define CONSTANT_OPERAND(number) VLY_PTX_CONSTANT "%" #number

#define CONSTANT(id)                                                                                         \
    ({                                                                                                       \
        uint32_t value;                                                                                      \
        asm("mov.u32 %0, " CONSTANT_OPERAND(1) ";" : "=r"(value) : "n"(id));                                 \
        value;                                                                                               \
    })

/* Swizzles are taken from the address, and start anew every 1024 bytes. */
extern __attribute__((shared, aligned(1024))) char room[];

DEVICE uint32_t room_address(void) {
    return (uint32_t)(uintptr_t)(__attribute__((address_space(3))) char *)room;
}

DEVICE uint32_t thread_index(void) {
    return __nvvm_read_ptx_sreg_tid_x();
}

DEVICE uint32_t group_index(uint32_t groups_in_row) {
    return __nvvm_read_ptx_sreg_ctaid_y() * groups_in_row + __nvvm_read_ptx_sreg_ctaid_x();
}

DEVICE void group_barrier(void) {
    asm volatile("bar.sync 0;" ::: "memory");
}

DEVICE void wave_barrier(void) {
    asm volatile("bar.warp.sync -1;" ::: "memory");
}

/* Gives the word of the lane whose index differs from this one's in `bit`. */
DEVICE uint32_t exchange(uint32_t word, uint32_t bit) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(bit));
    return word;
}

/* Each hexadecimal digit of `picks` takes one of the eight bytes. */
DEVICE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t picks) {
    uint32_t word;
    asm volatile("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(picks));
    return word;
}

DEVICE uint32_t pack_halves(float low, float high) {
    uint32_t word;
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(low), "f"(high));
    return word;
}

DEVICE float load_half(uint64_t address) {
    float value;
    asm("{ .reg .f16 h; ld.global.nc.b16 h, [%1]; cvt.f32.f16 %0, h; }" : "=f"(value) : "l"(address));
    return value;
}

/* These two give zeros unless `is_inside`. They have the rest of the line brought near, for the next step. */
DEVICE void load_four_words(uint32_t words[4], uint64_t address, bool is_inside) {
    words[0] = words[1] = words[2] = words[3] = 0;
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %5, 0; @p ld.global.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4]; }"
        : "+r"(words[0]), "+r"(words[1]), "+r"(words[2]), "+r"(words[3])
        : "l"(address), "r"((uint32_t)is_inside));
}

DEVICE void load_two_words(uint32_t words[2], uint64_t address, bool is_inside) {
    words[0] = words[1] = 0;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p ld.global.L2::128B.v2.u32 {%0, %1}, [%2]; }"
                 : "+r"(words[0]), "+r"(words[1])
                 : "l"(address), "r"((uint32_t)is_inside));
}

DEVICE void store_half(uint64_t address, uint32_t bits) {
    asm volatile("st.global.u16 [%0], %1;" : : "l"(address), "r"(bits));
}

DEVICE void store_float(uint64_t address, float value) {
    asm volatile("st.global.f32 [%0], %1;" : : "l"(address), "f"(value));
}

DEVICE void store_two_words(uint64_t address, uint32_t first, uint32_t second) {
    asm volatile("st.global.v2.u32 [%0], {%1, %2};" : : "l"(address), "r"(first), "r"(second));
}

DEVICE void store_four_floats(uint64_t address, const float v[4]) {
    asm volatile("st.global.v4.f32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(address), "f"(v[0]), "f"(v[1]), "f"(v[2]), "f"(v[3]));
}

DEVICE void share_two_floats(uint32_t address, float first, float second) {
    asm volatile("st.shared.v2.f32 [%0], {%1, %2};" : : "r"(address), "f"(first), "f"(second) : "memory");
}

DEVICE float load_shared_float(uint32_t address) {
    float value;
    asm volatile("ld.shared.f32 %0, [%1];" : "=f"(value) : "r"(address) : "memory");
    return value;
}

DEVICE void load_four_shared_floats(float v[4], uint32_t address) {
    asm volatile("ld.shared.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(v[0]), "=f"(v[1]), "=f"(v[2]), "=f"(v[3])
                 : "r"(address)
                 : "memory");
}

/* Starts a copy of 16 bytes to shared memory, or of zeros unless `is_inside`. */
DEVICE void start_copy(uint32_t to, uint64_t from, bool is_inside) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                 :
                 : "r"(to), "l"(from), "r"(is_inside ? 16 : 0)
                 : "memory");
}

DEVICE void end_batch_of_copies(void) {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

/* For this thread's oldest batch, while one is under way for each step that is fetched ahead. The fence shows
 * it to the matrix units. */
DEVICE void await_next_copies(void) {
    asm volatile("cp.async.wait_group " CONSTANT_OPERAND(0) " - 2 - " CONSTANT_OPERAND(1) ";"
                 :
                 : "n"(VLY_CONSTANT_OWN + VLY_HOPPER_ROOM_STEPS), "n"(VLY_CONSTANT_OWN + VLY_HOPPER_OVERLAP)
                 : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

DEVICE void await_all_copies(void) {
    asm volatile("cp.async.wait_all;" ::: "memory");
}

/* After registers that products use have been written. */
DEVICE void begin_batch_of_products(void) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

#define EIGHT_SUMS(i)                                                                                        \
    "+f"(s->values[i]), "+f"(s->values[i + 1]), "+f"(s->values[i + 2]), "+f"(s->values[i + 3]),              \
        "+f"(s->values[i + 4]), "+f"(s->values[i + 5]), "+f"(s->values[i + 6]), "+f"(s->values[i + 7])
#define ALL_SUMS                                                                                             \
    EIGHT_SUMS(0), EIGHT_SUMS(8), EIGHT_SUMS(16), EIGHT_SUMS(24), EIGHT_SUMS(32), EIGHT_SUMS(40),            \
        EIGHT_SUMS(48), EIGHT_SUMS(56)

/* Starts adding a product to the sums. `rights` describes B in shared memory. */
DEVICE void start_product(sums *s, const lefts *l, uint64_t rights) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
                 "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
                 "{%64, %65, %66, %67}, %68, 1, 1, 1, 1 - " CONSTANT_OPERAND(69) ";"
                 : ALL_SUMS
                 : "r"(l->words[0]), "r"(l->words[1]), "r"(l->words[2]), "r"(l->words[3]), "l"(rights),
                   "n"(VLY_CONSTANT_OWN + VLY_PRODUCT_ALONG_TERMS + VLY_PRODUCT_B));
}

DEVICE void end_batch_of_products(void) {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/* For all batches but those that may overlap the next step. */
DEVICE void await_earlier_products(void) {
    asm volatile("wgmma.wait_group.sync.aligned " CONSTANT_OPERAND(0) ";"
                 :
                 : "n"(VLY_CONSTANT_OWN + VLY_HOPPER_OVERLAP)
                 : "memory");
}

DEVICE void await_all_products(void) {
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

/* Keeps the compiler from moving a use of the sums across this point. */
DEVICE void pin(sums *s) {
    asm volatile("" : ALL_SUMS : : "memory");
}

#endif
