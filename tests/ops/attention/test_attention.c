#include "ops/core/work.h"
#include "ops/harness/harness.h"
#include "ops/matmul/tile_choice.h"

enum { QUERY, KEY, VALUE };
typedef enum stacking { SEPARATE, QUERY_KEY, KEY_VALUE, ALL_THREE } stacking;
typedef enum history { NO_PAST, PAST_TENSORS, CACHE } history;

typedef struct problem {
    vly_dtype type;
    bool has_biases;
    history history;
    stacking stacking;
    uint32_t mask_type;
    uint32_t batch, heads[3], positions[3], sizes[3], past;
    const char *kernel; /* a tuned one that must run */
    bool is_packed;

    double scale, filter;
    tensor *sources[3], *pasts[3], *bias, *relative, *mask, *lengths, *output;
    shape mask_shape; /* a boolean one's, with all four axes */
} problem;

static const struct {
    const char *name;
    uint32_t first, count;
} stacks[] = {{NULL, 0, 0},
              {"StackedQueryKeyTensor", QUERY, 2},
              {"StackedKeyValueTensor", KEY, 2},
              {"StackedQueryKeyValueTensor", QUERY, 3}};

static bool is_stacked(const problem *p, uint32_t role) {
    return role - stacks[p->stacking].first < stacks[p->stacking].count;
}

static uint32_t all_keys(const problem *p) {
    return p->past + p->positions[KEY];
}

static uint32_t past_length(const problem *p, uint32_t b) {
    return p->lengths ? (uint32_t)fmax(0, fmin(get(p->lengths, b), p->past)) : p->past;
}

static double new_element(const problem *p, uint32_t role, uint32_t b, uint32_t head, uint32_t position,
                          uint32_t e) {
    uint32_t row = (b * p->positions[role] + position) * p->heads[role] + head,
             bias = head * p->sizes[role] + e;
    if (is_stacked(p, role))
        row = row * stacks[p->stacking].count + role - stacks[p->stacking].first;
    for (uint32_t earlier = 0; earlier < role; earlier++)
        bias += p->heads[earlier] * p->sizes[earlier];
    return get(p->sources[role], row * p->sizes[role] + e) + (p->bias ? get(p->bias, bias) : 0);
}

/* Of the keys or values, past and new. */
static double element(const problem *p, uint32_t role, uint32_t b, uint32_t head, uint32_t position,
                      uint32_t e) {
    uint32_t start = past_length(p, b), stored = p->history == CACHE ? all_keys(p) : p->past;
    if (position >= start && position < start + p->positions[role])
        return new_element(p, role, b, head, position - start, e);
    return get(p->pasts[role], ((b * p->heads[role] + head) * stored + position) * p->sizes[role] + e);
}

static double get_broadcast(const tensor *x, shape s, const uint32_t *at) {
    uint32_t within[4];
    for (uint32_t axis = 0; axis < 4; axis++)
        within[axis] = at[axis] % s.sizes[axis];
    return get(x, shape_index(s, within));
}

static bool is_padding(const problem *p, const uint32_t *at) {
    if (p->mask_type == VLY_MASK_BOOLEAN)
        return get_broadcast(p->mask, p->mask_shape, at) == 0;
    if (p->mask_type == VLY_MASK_KEY_SEQUENCE_END_START && at[3] < get(p->mask, p->batch + at[0]))
        return true;
    return p->mask && at[3] >= get(p->mask, at[0]);
}

static void expect_row(const problem *p, uint32_t b, uint32_t head, uint32_t query, double *weights) {
    uint32_t shared = head * p->heads[KEY] / p->heads[QUERY];
    uint32_t keys =
        p->history == CACHE ? past_length(p, b) + VLY_MIN(query + 1, p->positions[KEY]) : all_keys(p);
    double total = 0;
    for (uint32_t k = 0; k < keys; k++) {
        uint32_t at[] = {b, head, query, k};
        double score = p->relative ? get_broadcast(p->relative, p->relative->shape, at) : 0;
        for (uint32_t e = 0; e < p->sizes[KEY]; e++)
            score += p->scale * new_element(p, QUERY, b, head, query, e) * element(p, KEY, b, shared, k, e);
        weights[k] = exp(score + (is_padding(p, at) ? p->filter : 0));
        total += weights[k];
    }
    for (uint32_t e = 0; e < p->sizes[VALUE]; e++) {
        double sum = 0;
        for (uint32_t k = 0; k < keys; k++)
            sum += weights[k] * element(p, VALUE, b, shared, k, e);
        set(p->output, ((b * p->positions[QUERY] + query) * p->heads[QUERY] + head) * p->sizes[VALUE] + e,
            sum / total);
    }
}

static shape with_leading_ones(fixture *t, shape s) {
    shape longer = {random_between(t, s.rank, 5), {1, 1, 1, 1, 1}};
    memcpy(longer.sizes + longer.rank - s.rank, s.sizes, s.rank * sizeof *s.sizes);
    return longer;
}

static void add_sources(op_case *c, problem *p) {
    static const char *const names[] = {"QueryTensor", "KeyTensor", "ValueTensor"};
    uint32_t biases = 0;
    for (uint32_t role = QUERY; role <= VALUE; role++) {
        uint32_t heads = p->heads[role], size = p->sizes[role];
        if (!is_stacked(p, role))
            p->sources[role] =
                case_input(c, names[role], p->type,
                           with_leading_ones(c->t, SHAPE(p->batch, p->positions[role], heads * size)));
        else if (role == stacks[p->stacking].first)
            p->sources[role] =
                case_input(c, stacks[p->stacking].name, p->type,
                           SHAPE(p->batch, p->positions[role], heads, stacks[p->stacking].count, size));
        else
            p->sources[role] = p->sources[role - 1];
        biases += heads * size;
    }
    if (p->has_biases)
        p->bias = case_input(c, "BiasTensor", p->type, with_leading_ones(c->t, SHAPE(biases)));
}

/* What an output holds before the run, as something that `get` reads and `set` writes. */
static tensor *initial_content(op_case *c, const tensor *output) {
    tensor *before = VLY_NEW(c->t->arena, tensor, 1);
    *before = *output;
    before->bytes = output->initial;
    before->is_output = false;
    return before;
}

static void add_history(op_case *c, problem *p, uint32_t role) {
    shape whole = SHAPE(p->batch, p->heads[role], all_keys(p), p->sizes[role]);
    tensor *present = case_output(c, role == KEY ? "OutputPresentKeyTensor" : "OutputPresentValueTensor",
                                  p->type, with_leading_ones(c->t, whole));
    if (p->history == PAST_TENSORS)
        p->pasts[role] =
            case_input(c, role == KEY ? "PastKeyTensor" : "PastValueTensor", p->type,
                       with_leading_ones(c->t, SHAPE(p->batch, p->heads[role], p->past, p->sizes[role])));
    else
        p->pasts[role] = initial_content(c, present);
    for (uint32_t i = 0, at[VLY_MAX_RANK]; i < present->count; i++) {
        shape_coordinates(whole, i, at);
        if (p->history == CACHE)
            set(p->pasts[role], i, at[2] < past_length(p, at[0]) ? random_real(c->t, -4, 4) : (double)NAN);
        set(present, i, element(p, role, at[0], at[1], at[2], at[3]));
    }
}

static shape random_over_scores(fixture *t, const problem *p) {
    shape s = SHAPE(p->batch, p->heads[QUERY], p->positions[QUERY], all_keys(p));
    for (uint32_t axis = 0; axis < 3; axis++)
        s.sizes[axis] = random_below(t, 3) ? s.sizes[axis] : 1;
    return s;
}

static void add_mask(op_case *c, problem *p) {
    static const char *const names[] = {"NONE", "KEY_SEQUENCE_LENGTH", "KEY_SEQUENCE_END_START",
                                        "KEY_QUERY_SEQUENCE_LENGTH_START_END", "BOOLEAN"};
    shape m = p->mask_shape = random_over_scores(c->t, p);
    shape brief = m.sizes[2] == 1 ? SHAPE(m.sizes[0], m.sizes[3]) : SHAPE(m.sizes[0], m.sizes[2], m.sizes[3]);
    shape shapes[] = {{0},
                      SHAPE(1, p->batch),
                      SHAPE(2, p->batch),
                      SHAPE(3 * p->batch + 2),
                      m.sizes[1] == 1 ? brief : with_leading_ones(c->t, m)};
    case_field(c, "MaskType: %s, MaskFilterValue: %.9g", names[p->mask_type], p->filter);
    if (p->mask_type == VLY_MASK_NONE)
        return;
    p->mask = case_input(c, "MaskTensor", VLY_DT_INT32, shapes[p->mask_type]);
    if (p->mask_type == VLY_MASK_BOOLEAN)
        fill_between(p->mask, 0, 1);
    else
        fill_between(p->mask, -1, all_keys(p) + 1);
}

static void run_problem(fixture *t, problem p) {
    bool is_grouped = p.heads[QUERY] != p.heads[KEY] || p.history == CACHE;
    op_case *c = case_begin(t, is_grouped ? "MULTIHEAD_ATTENTION1" : "MULTIHEAD_ATTENTION");
    c->tuned_kernel = p.kernel;
    c->tunes_small_work = p.kernel != NULL;
    c->skips_general = p.kernel != NULL;
    c->is_packed = p.is_packed;
    p.scale = random_real(t, 0.125, 0.25) / (1 << (p.sizes[KEY] <= 8 ? 0 : p.kernel ? 2 : 5));
    p.filter = random_real(t, -9, -1);
    case_field(c, "Scale: %.17g", p.scale);
    if (is_grouped)
        case_field(c, "QueryHeadCount: %u, KeyValueHeadCount: %u", p.heads[QUERY], p.heads[KEY]);
    else
        case_field(c, "HeadCount: %u", p.heads[QUERY]);
    add_sources(c, &p);
    add_mask(c, &p);
    if (p.has_biases)
        p.relative = case_input(c, "RelativePositionBiasTensor", p.type, random_over_scores(t, &p));
    if (p.history == CACHE) {
        p.lengths = case_input(c, "PastSequenceLengthsTensor", VLY_DT_INT32, SHAPE(p.batch));
        fill_between(p.lengths, -1, p.past + 1);
    }
    for (uint32_t role = KEY; p.history != NO_PAST && role <= VALUE; role++)
        add_history(c, &p, role);
    p.output = case_output(
        c, "OutputTensor", p.type,
        with_leading_ones(t, SHAPE(p.batch, p.positions[QUERY], p.heads[QUERY] * p.sizes[VALUE])));
    /* Matrix units take halves, to which the weights and the biased inputs are rounded. */
    bool may_be_fused = p.type == VLY_DT_FLOAT16 && (p.sizes[KEY] | p.sizes[VALUE]) % 8 == 0;
    p.output->abs = fmax(p.output->abs, !may_be_fused ? 1e-4 : p.has_biases ? 2e-2 : 2e-3);
    double *weights = VLY_NEW(t->arena, double, all_keys(&p));
    for (uint32_t row = 0; row < p.batch * p.heads[QUERY] * p.positions[QUERY]; row++)
        expect_row(&p, row % p.batch, row / p.batch % p.heads[QUERY], row / p.batch / p.heads[QUERY],
                   weights);
    case_run(c);
}

static void run_random_problems(fixture *t, vly_dtype type, bool has_biases, history kind) {
    for (uint32_t i = 0; i < 20; i++) {
        shape s = random_shape(t, 4, 300);
        problem p = {type, has_biases, kind, i % 4, i % 5, random_between(t, 1, 3)};
        p.heads[KEY] = p.heads[VALUE] = random_between(t, 1, 3);
        p.heads[QUERY] = p.heads[KEY] * (is_stacked(&p, QUERY) ? 1 : random_between(t, 1, 2));
        p.positions[KEY] = p.positions[VALUE] = s.sizes[0];
        p.positions[QUERY] = is_stacked(&p, QUERY) ? s.sizes[0] : s.sizes[1];
        p.sizes[QUERY] = p.sizes[KEY] = s.sizes[2];
        p.sizes[VALUE] = is_stacked(&p, VALUE) ? s.sizes[2] : s.sizes[3];
        p.past = kind == NO_PAST ? 0 : random_between(t, 1, 70);
        run_problem(t, p);
    }
}

TEST(every_stacking_and_mask_works) {
    run_random_problems(t, VLY_DT_FLOAT32, false, NO_PAST);
    run_random_problems(t, VLY_DT_FLOAT16, true, NO_PAST);
}

TEST(past_keys_and_values_come_first) {
    run_random_problems(t, VLY_DT_FLOAT32, true, PAST_TENSORS);
}

TEST(caches_are_extended_in_place_and_read_causally) {
    run_random_problems(t, VLY_DT_FLOAT32, true, CACHE);
    run_random_problems(t, VLY_DT_FLOAT16, false, CACHE);
}

TEST(many_keys_and_queries_take_several_passes) {
    run_problem(t, (problem){VLY_DT_FLOAT32, .mask_type = VLY_MASK_KEY_SEQUENCE_LENGTH, .batch = 1,
                             .heads = {1, 1, 1}, .positions = {2, 70000, 70000}, .sizes = {2, 2, 2}});
    run_problem(t, (problem){VLY_DT_FLOAT32, true, CACHE, .batch = 1, .heads = {2, 1, 1},
                             .positions = {300, 300, 300}, .sizes = {1, 1, 1}, .past = 7000});
}

TEST(queries_may_outnumber_a_row_of_groups) {
    run_problem(t, (problem){VLY_DT_FLOAT32, .batch = 1, .heads = {1, 1, 1}, .positions = {65537, 2, 2},
                             .sizes = {1, 1, 1}});
}

static const char *fused_kernel(fixture *t) {
    vly_target target = test_target(t);
    uint32_t size = vly_fragments_of(&target).size;
    return size == 16 ? "attention_fused16" : size == 8 ? "attention_fused8" : NULL;
}

TEST(halves_are_attended_in_one_kernel) {
    run_problem(t, (problem){VLY_DT_FLOAT16, .mask_type = VLY_MASK_KEY_SEQUENCE_END_START, .batch = 2,
                             .heads = {2, 1, 1}, .positions = {35, 139, 139}, .sizes = {8, 8, 16},
                             .kernel = fused_kernel(t), .is_packed = true});
}

TEST(floats_are_attended_through_tuned_products) {
    run_problem(t, (problem){VLY_DT_FLOAT32, .batch = 2, .heads = {4, 2, 2}, .positions = {2, 301, 301},
                             .sizes = {9, 9, 17}, .kernel = "product_vectors"});
}

TEST(tuned_kernels_take_every_form) {
    static const uint32_t sizes[] = {8, 64, 40, 128, 80};
    if (!is_thorough())
        skip();
    for (uint32_t i = 0; i < 15; i++) {
        bool is_fused = i < 12;
        problem p = {is_fused ? VLY_DT_FLOAT16 : VLY_DT_FLOAT32,
                     i % 4 == 3,
                     i % 3,
                     random_below(t, 4),
                     i % 5,
                     2,
                     .kernel = is_fused ? fused_kernel(t) : "product_floats",
                     .is_packed = i % 2 == 0};
        p.heads[KEY] = p.heads[VALUE] = random_between(t, 1, 2);
        p.heads[QUERY] = p.heads[KEY] * (is_stacked(&p, QUERY) ? 1 : 2);
        p.positions[KEY] = p.positions[VALUE] = random_between(t, 30, 140);
        p.positions[QUERY] = is_stacked(&p, QUERY) ? p.positions[KEY] : random_between(t, 20, 140);
        p.sizes[QUERY] = p.sizes[KEY] = is_fused ? sizes[random_below(t, 5)] : random_between(t, 20, 50);
        p.sizes[VALUE] = is_stacked(&p, VALUE) ? p.sizes[KEY] : sizes[random_below(t, 5)];
        p.past = p.history == NO_PAST ? 0 : random_between(t, 1, 70);
        run_problem(t, p);
    }
    /* The most keys, and the widest heads: the longest loop. */
    run_problem(t,
                (problem){VLY_DT_FLOAT16, .mask_type = VLY_MASK_BOOLEAN, .batch = 1, .heads = {1, 1, 1},
                          .positions = {1, 65536, 65536}, .sizes = {8, 8, 120}, .kernel = fused_kernel(t)});
}

#define DESC(heads, mask)                                                                                    \
    T(QueryTensor, FLOAT32, 2, 3, 8)                                                                         \
    T(KeyTensor, FLOAT32, 2, 4, 8)                                                                           \
    T(OutputTensor, FLOAT32, 2, 3, 6)                                                                        \
    "Scale: 1, MaskFilterValue: -1, HeadCount: " #heads ", MaskType: " #mask ", "
#define VALUES T(ValueTensor, FLOAT32, 2, 4, 6)

TEST(wrong_descs_are_refused) {
    static const char *const cases[][2] = {
        {DESC(2, NONE), "ValueTensor is missing"},
        {DESC(2, NONE) T(StackedKeyValueTensor, FLOAT32, 2, 4, 2, 2, 4), "exclude each other"},
        {DESC(0, NONE) VALUES, "HeadCount must be at least 1"},
        {DESC(4, NONE) VALUES, "ValueTensor.Sizes[2] is 6, but must be a multiple of HeadCount"},
        {DESC(2, BOOLEAN) VALUES, "exactly when there is no MaskTensor"},
        {DESC(2, BOOLEAN) VALUES T(MaskTensor, INT32, 2, 3), "the number of keys"},
        {DESC(2, NONE) VALUES T(BiasTensor, FLOAT32, 24), "is 24, but must be 22"},
        {DESC(2, NONE) VALUES T(PastKeyTensor, FLOAT32, 2, 2, 1, 4), "must be given together"},
        {DESC(2, NONE) VALUES T(OutputPresentKeyTensor, FLOAT32, 2, 2, 5, 4), "is 5, but must be 4"},
    };
    for (size_t i = 0; i < VLY_COUNTOF(cases); i++)
        assert_refused(t, "MULTIHEAD_ATTENTION", cases[i][0], cases[i][1]);
}

TEST(its_work_counts_the_past_keys_too) {
    const char *desc =
        DESC(2, NONE) VALUES T(PastKeyTensor, FLOAT32, 2, 2, 1, 4) T(PastValueTensor, FLOAT32, 2, 2, 1, 3);
    const vly_op *op;
    assert_ok(t, read_op(t, "MULTIHEAD_ATTENTION", desc, &op));
    /* Twelve queries in all, five keys, and heads of four and of three. */
    assert_int_equal((uint64_t)vly_op_work(op).operations, 2 * 12 * 5 * (4 + 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(its_work_counts_the_past_keys_too),
        CASE(every_stacking_and_mask_works),
        CASE(past_keys_and_values_come_first),
        CASE(caches_are_extended_in_place_and_read_causally),
        CASE(many_keys_and_queries_take_several_passes),
        CASE(queries_may_outnumber_a_row_of_groups),
        CASE(halves_are_attended_in_one_kernel),
        CASE(floats_are_attended_through_tuned_products),
        CASE(tuned_kernels_take_every_form),
        CASE(wrong_descs_are_refused),
    };
    return run_op_tests(tests);
}
