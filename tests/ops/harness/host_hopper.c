/* The instructions of ops/matmul/hopper/instructions.h as PTX's manual has them, with a thread for each of
 * the GPU's. What runs in the background there takes as long here as it may: a copy spoils its target at once
 * and lands only when it is awaited, and a product must find B the same at its start and at its end. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "ops/harness/host_ptx.h"

#define DEVICE static
#define UNROLL
#define LOOP
#define CONSTANT(id) (the_group.kernel->constants[id])

enum { ROOM_ADDRESS = 1024, MOST_UNDER_WAY = 32, PRODUCT_TERMS = 16, THREAD_COLUMNS = COLUMNS / 4 };

typedef struct meeting {
    pthread_barrier_t barrier;
    lefts shown[2][LANES]; /* taken in turns, which saves a barrier */
} meeting;

static struct {
    const host_kernel *kernel;
    const ptx_buffers *buffers;
    const ptx_arguments *arguments;
    uint32_t index;
    char *room;
    pthread_barrier_t barrier;
    meeting waves[MOST_THREADS / LANES];
    _Atomic(const char *) fault;
} the_group;

typedef struct copy {
    uint32_t batch, to;
    char bytes[16];
} copy;

typedef struct product {
    uint32_t batch;
    uint64_t descriptor;
    uint16_t rights[THREAD_COLUMNS][PRODUCT_TERMS];
} product;

static _Thread_local struct {
    uint32_t index, turn;
    uint32_t copy_batch, copies_started, copies_ended;
    uint32_t product_batch, products_started, products_ended;
    copy copies[MOST_UNDER_WAY];
    product products[MOST_UNDER_WAY];
} self;

static float half_values[1 << 16];

static void require(bool holds, const char *fault) {
    if (!holds)
        atomic_compare_exchange_strong(&the_group.fault, &(const char *){NULL}, fault);
}

static void *in_buffer(uint64_t address, size_t size_bytes) {
    require(address % size_bytes == 0, "an access to a buffer is not aligned");
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static void *in_room(uint32_t address, size_t size_bytes) {
    bool is_inside = address - ROOM_ADDRESS < the_group.kernel->shared_bytes && address % size_bytes == 0;
    require(is_inside, "an access to shared memory is out of range, or not aligned");
    return the_group.room + (is_inside ? address - ROOM_ADDRESS : 0);
}

static uint32_t room_address(void) {
    return ROOM_ADDRESS;
}

static uint32_t thread_index(void) {
    return self.index;
}

static uint32_t group_index(uint32_t groups_in_row) {
    (void)groups_in_row;
    return the_group.index;
}

static void group_barrier(void) {
    pthread_barrier_wait(&the_group.barrier);
}

static void wave_barrier(void) {
    pthread_barrier_wait(&the_group.waves[self.index / LANES].barrier);
}

/* Gives what each lane has shown. */
static const lefts *show_to_wave(lefts words) {
    lefts *shown = the_group.waves[self.index / LANES].shown[self.turn++ % 2];
    shown[self.index % LANES] = words;
    wave_barrier();
    return shown;
}

static uint32_t exchange(uint32_t word, uint32_t bit) {
    return show_to_wave((lefts){{word}})[self.index % LANES ^ bit].words[0];
}

static uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t picks) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; i++)
        word |= (uint32_t)(((uint64_t)high << 32 | low) >> (picks >> 4 * i & 7) * 8 & 0xFF) << 8 * i;
    return word;
}

static uint32_t pack_halves(float low, float high) {
    return (uint32_t)(vly_float_bits(VLY_F16, (double)low) | vly_float_bits(VLY_F16, (double)high) << 16);
}

static float load_half(uint64_t address) {
    return half_values[*(const uint16_t *)in_buffer(address, 2)];
}

static void load_or_clear(void *to, uint64_t address, size_t size_bytes, bool is_inside) {
    if (is_inside)
        memcpy(to, in_buffer(address, size_bytes), size_bytes);
    else
        memset(to, 0, size_bytes);
}

static void load_four_words(uint32_t words[4], uint64_t address, bool is_inside) {
    load_or_clear(words, address, 16, is_inside);
}

static void load_two_words(uint32_t words[2], uint64_t address, bool is_inside) {
    load_or_clear(words, address, 8, is_inside);
}

static void store_half(uint64_t address, uint32_t bits) {
    memcpy(in_buffer(address, 2), &(uint16_t){(uint16_t)bits}, 2);
}

static void store_float(uint64_t address, float value) {
    memcpy(in_buffer(address, 4), &value, 4);
}

static void store_two_words(uint64_t address, uint32_t first, uint32_t second) {
    memcpy(in_buffer(address, 8), (uint32_t[]){first, second}, 8);
}

static void store_four_floats(uint64_t address, const float v[4]) {
    memcpy(in_buffer(address, 16), v, 16);
}

static void share_two_floats(uint32_t address, float first, float second) {
    memcpy(in_room(address, 8), (float[]){first, second}, 8);
}

static float load_shared_float(uint32_t address) {
    return *(const float *)in_room(address, 4);
}

static void load_four_shared_floats(float v[4], uint32_t address) {
    memcpy(v, in_room(address, 16), 16);
}

static void start_copy(uint32_t to, uint64_t from, bool is_inside) {
    copy *c = &self.copies[self.copies_started++ % MOST_UNDER_WAY];
    *c = (copy){self.copy_batch, to};
    load_or_clear(c->bytes, from, sizeof c->bytes, is_inside);
    memset(in_room(to, sizeof c->bytes), 0xFF, sizeof c->bytes);
}

static void end_batch_of_copies(void) {
    self.copy_batch++;
}

static void land_copies(uint32_t batches_left) {
    for (; self.copies_ended < self.copies_started; self.copies_ended++) {
        const copy *c = &self.copies[self.copies_ended % MOST_UNDER_WAY];
        if (c->batch + batches_left >= self.copy_batch)
            return;
        memcpy(in_room(c->to, sizeof c->bytes), c->bytes, sizeof c->bytes);
    }
}

static void await_next_copies(void) {
    land_copies(CONSTANT(VLY_CONSTANT_OWN + VLY_HOPPER_ROOM_STEPS) - 2 -
                CONSTANT(VLY_CONSTANT_OWN + VLY_HOPPER_OVERLAP));
}

static void await_all_copies(void) {
    end_batch_of_copies();
    land_copies(0);
}

static uint32_t shared_address_of(uint64_t descriptor, uint32_t column, uint32_t term) {
    uint32_t start = (descriptor & 0x3FFF) * 16, leading = (descriptor >> 16 & 0x3FFF) * 16;
    uint32_t stride = (descriptor >> 32 & 0x3FFF) * 16, line_bytes = 256 >> (descriptor >> 62);
    uint32_t plain = CONSTANT(VLY_CONSTANT_OWN + VLY_PRODUCT_ALONG_TERMS + VLY_PRODUCT_B)
                         ? start + column / 8 * stride + column % 8 * line_bytes + term * 2
                         : start + term / 8 * stride + term % 8 * line_bytes +
                               column * 2 / line_bytes * leading + column * 2 % line_bytes;
    return plain ^ (plain >> 7) % (line_bytes / 16) << 4;
}

static void read_rights(product *p) {
    for (uint32_t i = 0; i < THREAD_COLUMNS; i++) {
        uint32_t column = i / 2 * 8 + self.index % 4 * 2 + i % 2;
        for (uint32_t term = 0; term < PRODUCT_TERMS; term++)
            memcpy(&p->rights[i][term], in_room(shared_address_of(p->descriptor, column, term), 2), 2);
    }
}

static void begin_batch_of_products(void) {}

static void start_product(sums *s, const lefts *l, uint64_t rights) {
    const lefts *quad = show_to_wave(*l) + self.index % LANES / 4 * 4;
    product *p = &self.products[self.products_started++ % MOST_UNDER_WAY];
    p->batch = self.product_batch;
    p->descriptor = rights;
    read_rights(p);
    for (uint32_t term = 0; term < PRODUCT_TERMS; term++) {
        for (uint32_t row = 0; row < 2; row++) {
            float left = half_values[quad[term % 8 / 2].words[term / 8 * 2 + row] >> term % 2 * 16 & 0xFFFF];
            for (uint32_t i = 0; i < THREAD_COLUMNS; i++)
                s->values[i / 2 * 4 + row * 2 + i % 2] += left * half_values[p->rights[i][term]];
        }
    }
}

static void end_batch_of_products(void) {
    self.product_batch++;
}

static void end_products(uint32_t batches_left) {
    for (; self.products_ended < self.products_started; self.products_ended++) {
        const product *p = &self.products[self.products_ended % MOST_UNDER_WAY];
        if (p->batch + batches_left >= self.product_batch)
            return;
        product again = {.descriptor = p->descriptor};
        read_rights(&again);
        require(memcmp(again.rights, p->rights, sizeof again.rights) == 0, "B changed during a product");
    }
}

static void await_earlier_products(void) {
    end_products(CONSTANT(VLY_CONSTANT_OWN + VLY_HOPPER_OVERLAP));
}

static void await_all_products(void) {
    end_products(0);
}

static void pin(sums *s) {
    (void)s;
}

#include "ops/matmul/hopper/tile.h"

static void *run_thread(void *index) {
    self.index = *(const uint32_t *)index;
    multiply_tile(the_group.buffers, the_group.arguments);
    require(self.copies_ended == self.copies_started && self.products_ended == self.products_started,
            "a thread ended with work under way");
    return NULL;
}

const char *run_hopper_group(const host_kernel *kernel, const ptx_buffers *buffers,
                             const ptx_arguments *arguments, uint32_t group) {
    for (uint32_t bits = 0; group == 0 && bits < VLY_COUNTOF(half_values); bits++)
        half_values[bits] = (float)vly_element_value(VLY_F16, bits);
    the_group.kernel = kernel;
    the_group.buffers = buffers;
    the_group.arguments = arguments;
    the_group.index = group;
    the_group.fault = NULL;
    the_group.room = malloc(kernel->shared_bytes);
    pthread_barrier_init(&the_group.barrier, NULL, kernel->group_threads);
    for (size_t i = 0; i < VLY_COUNTOF(the_group.waves); i++)
        pthread_barrier_init(&the_group.waves[i].barrier, NULL, LANES);

    pthread_t threads[MOST_THREADS];
    uint32_t indices[MOST_THREADS];
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 256 << 10);
    for (uint32_t i = 0; i < kernel->group_threads; i++) {
        indices[i] = i;
        if (pthread_create(&threads[i], &small_stack, run_thread, &indices[i]))
            abort(); /* the others would wait for it */
    }
    for (uint32_t i = 0; i < kernel->group_threads; i++)
        pthread_join(threads[i], NULL);

    pthread_attr_destroy(&small_stack);
    for (size_t i = 0; i < VLY_COUNTOF(the_group.waves); i++)
        pthread_barrier_destroy(&the_group.waves[i].barrier);
    pthread_barrier_destroy(&the_group.barrier);
    free(the_group.room);
    return the_group.fault;
}
