/* Runs an operator on the device, and compares it with a reference that the test computes.
 *
 * Tests see each tensor as a row-major array. Underneath, it has random strides, lies at a random offset,
 * and is surrounded by random bytes that must not change. VOLLEY_TEST_DEVICE picks the device, as --device
 * does; the default is lavapipe. VOLLEY_TEST_VALIDATE, if set, turns on the validation layer. */
#ifndef VLY_TESTS_OPS_HARNESS_H
#define VLY_TESTS_OPS_HARNESS_H

#include <math.h>

#include "job/target.h"
#include "ops/core/table.h"
#include "support/test.h"

typedef struct shape {
    uint32_t rank;
    uint32_t sizes[VLY_MAX_RANK];
} shape;

#define SHAPE(...) ((shape){VLY_COUNTOF(((uint32_t[]){__VA_ARGS__})), {__VA_ARGS__}})

uint32_t shape_count(shape s);
void shape_coordinates(shape s, uint32_t index, uint32_t at[VLY_MAX_RANK]);
uint32_t shape_index(shape s, const uint32_t *at);

/* Both ends are included. */
uint32_t random_between(fixture *t, uint32_t least, uint32_t most);
/* A multiple of 1/256, which is exact as a float and under %.9g. */
double random_real(fixture *t, double least, double most);
/* At most `most_elements`; now and then one size lies beside a wave or group boundary. */
shape random_shape(fixture *t, uint32_t rank, uint32_t most_elements);

/* Runs a statement for each type in a VLY_DTS set. */
#define FOR_EACH_TYPE(type, types)                                                                           \
    for (vly_dtype type = 0; (type) < VLY_DT_COUNT; (type)++)                                                \
        if (vly_dtype_in(type, types))

typedef struct tensor {
    const char *name;
    vly_dtype type;
    shape shape;
    uint32_t count;
    /* A float output passes within abs + rel * |expected|. The defaults suit a few roundings in its type;
     * integers have 0. NaN matches only NaN. */
    double abs, rel;

    /* The harness's own. */
    fixture *t;
    bool is_output, has_strides;
    uint32_t strides[VLY_MAX_RANK];
    uint64_t offset_bytes, size_bytes;
    uint8_t *bytes;            /* the whole buffer; for an output, as it is expected to end */
    uint8_t *initial;          /* of an output's buffer */
    uint8_t *states;           /* of an output's elements */
    const struct tensor *host; /* the input that an output lies over */
} tensor;

typedef struct op_case {
    fixture *t;
    const char *type;
    uint64_t seed;
    vly_text fields;
    VLY_LIST(tensor *) tensors;
    bool is_packed; /* the tensors that are added while it is set have no strides */
    /* If set, the case fails unless this kernel runs. A device that refuses a tuned kernel is excused. */
    const char *tuned_kernel;
    bool skips_general;    /* where tuned kernels run, to save time */
    bool tunes_small_work; /* as VOLLEY_TEST_TUNED does for every case */
    bool is_tuned;         /* set by case_run */
} op_case;

op_case *case_begin(fixture *t, const char *type);
/* Adds fields in YAML's flow style: case_field(c, "Axis: %u, K: 2", axis). */
void case_field(op_case *c, const char *format, ...) VLY_PRINTF(2, 3);
void case_uints(op_case *c, const char *name, const uint32_t *values, uint32_t count);
void case_ints(op_case *c, const char *name, const int32_t *values, uint32_t count);
void case_floats(op_case *c, const char *name, const float *values, uint32_t count);

/* For an array of tensors, add each in a row under a name such as "InputTensors[]". Inputs start random:
 * floats from -4 to 4, integers over their whole range. */

/* May broadcast, so setting one element may set others. */
tensor *case_input(op_case *c, const char *name, vly_dtype type, shape s);
/* Each element has a place of its own. */
tensor *case_distinct_input(op_case *c, const char *name, vly_dtype type, shape s);
tensor *case_output(op_case *c, const char *name, vly_dtype type, shape s);
/* In place, over a distinct input. */
tensor *case_output_over(op_case *c, const char *name, const tensor *input);

/* On an output, these set and get what is expected. Each of its elements must be set or ignored. */
double get(const tensor *x, uint32_t index);
uint64_t get_bits(const tensor *x, uint32_t index); /* a signed integer's sign is extended */
void set(tensor *x, uint32_t index, double value);  /* floats round to nearest; integers truncate and wrap */
void set_bits(tensor *x, uint32_t index, uint64_t bits);
void ignore(tensor *output, uint32_t index);
/* Uniform, and whole numbers for an integer type. */
void fill_between(tensor *input, double least, double most);

/* Right after the tensor is added, before it is set: other strides, in a new buffer. */
void restride(tensor *x, const uint32_t *strides);

/* Runs the general kernels, and then any tuned ones that are chosen for the device.
 * Fails the test, showing the desc, on any difference or diagnostic. A case with a 64-bit tensor that the
 * device cannot run is passed over, with a message. */
void case_run(op_case *c);

/* `desc` is the fields, in YAML's flow style without the outer braces. */
vly_status read_op(fixture *t, const char *type, const char *desc, const vly_op **op);
#define assert_refused(t, type, desc, message) check_refused(t, type, desc, message, __FILE__, __LINE__)
void check_refused(fixture *t, const char *type, const char *desc, const char *message, const char *file,
                   int line);
/* A tensor in such a desc: T(ATensor, FLOAT32, 2, 3). It ends in a comma. */
#define T(name, type, ...) #name ": {DataType: " #type ", Sizes: [" #__VA_ARGS__ "]}, "

/* The reference for fused activations. */
typedef struct activation {
    const char *type, *alpha_name, *beta_name; /* NULL for a field that it lacks */
    double (*compute)(double x, double alpha, double beta);
    double alpha, beta;
} activation;

enum { ACTIVATION_COUNT = 19 };

/* Number `index`, with random fields. */
activation pick_activation(fixture *t, size_t index);
double activate(const activation *a, double x);
const char *activation_fields(fixture *t, const activation *a); /* "Alpha: 1, Beta: 2" */
const char *activation_desc(fixture *t, const activation *a);   /* "{Type: ..., Alpha: 1}" */

/* What the device is. Its `can_run` is NULL. */
vly_target test_target(fixture *t);
/* Skips the test unless cases may name this kernel. Where the device lacks PTX, the host runs its source. */
#define HOPPER_KERNEL "product_hopper"
void require_hopper_kernel(fixture *t);
/* Whether VOLLEY_TEST_TUNED is set, which adds the cases that are too slow for every run. */
bool is_thorough(void);

int close_device(void **state);
#define run_op_tests(tests) cmocka_run_group_tests(tests, NULL, close_device)

#endif
