/* Statistics and sampling, on made-up samples and a made-up clock. */
#include <math.h>

#include "bench/kernels.h"
#include "bench/sampler.h"
#include "bench/session.h"
#include "support/test.h"

static double uniform(fixture *t) {
    return ((double)random_below(t, 1 << 30) + 0.5) / (1 << 30);
}

TEST(a_summary_of_known_values) {
    double values[] = {9, 1, 1000, 5, 3, 7, 2, 8, 4}, room[VLY_COUNTOF(values)];
    vly_summary s = vly_summarize(values, VLY_COUNTOF(values), room);
    /* Tables give the 2nd and the 8th of nine. */
    assert_true(s.median == 5 && s.min == 1 && s.low == 2 && s.high == 9 && s.spread == 1);
    s = vly_summarize(values, 1, room);
    assert_true(s.median == 9 && s.low == 9 && s.high == 9 && s.spread == 0);
    s = vly_summarize((double[]){0, 0, 0, 0}, 4, room);
    assert_true(s.spread == 0 && vly_uncertainty(s) == 0);
}

/* How often the interval holds the median of a skewed distribution, whose values come in runs of `run`. */
static double coverage(fixture *t, size_t count, size_t run) {
    enum { TRIALS = 1000 };
    double values[200], room[200], held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < count; i++)
            values[i] = i % run ? values[i - 1] : 1 - log(uniform(t));
        vly_summary s = vly_summarize(values, count, room);
        held += s.low <= 1 + log(2) && 1 + log(2) <= s.high;
    }
    return held / TRIALS;
}

TEST(the_interval_holds_the_median_95_times_in_100) {
    const size_t counts[] = {VLY_FEWEST_SAMPLES, 8, 12, 20, 51, 200};
    for (size_t i = 0; i < VLY_COUNTOF(counts); i++)
        assert_in_range(1000 * coverage(t, counts[i], 1), 935, 998);
    /* Ranks alone would hold it less than half the time. */
    assert_true(coverage(t, 200, 10) > 0.85);
}

TEST(a_change_must_exceed_the_noise) {
    vly_summary steady = {100, 99, 99.7, 100.3, 0.01}, noisy = {100, 70, 97, 103, 0.3};
    const struct {
        vly_summary before;
        double median;
        vly_change change;
    } cases[] = {{steady, 102, VLY_CHANGE_NONE},
                 {steady, 105, VLY_CHANGE_SLOWER},
                 {steady, 95, VLY_CHANGE_FASTER},
                 {noisy, 112, VLY_CHANGE_NONE},
                 {noisy, 120, VLY_CHANGE_SLOWER}};
    for (size_t i = 0; i < VLY_COUNTOF(cases); i++) {
        double median = cases[i].median;
        vly_summary now = {median, median, median * 0.997, median * 1.003, 0.01};
        assert_int_equal(vly_unpaired_difference(cases[i].before, now, 0.02).change, cases[i].change);
    }
}

typedef struct machine {
    fixture *t;
    double run_ns[VLY_MOST_SIDES];
    double jitter;
    double asleep_until_ns; /* it is 2.4 times slower until then */
    double slowing;         /* by this share in each second */
    double swing, phase;    /* after 0.1 s it is a sixth slower, give or take this share each second */
    double now_ns;
} machine;

static vly_status take(void *user, size_t side, uint32_t batch, double *run_ns) {
    machine *m = user;
    *run_ns = m->run_ns[side] * (m->now_ns < m->asleep_until_ns ? 2.4 : 1) *
              (1 + m->slowing * m->now_ns / 1e9) * (1 + m->jitter * (2 * uniform(m->t) - 1));
    if (m->swing > 0 && m->now_ns > 0.1e9)
        *run_ns *= 1.17 * (1 + m->swing * round(2 * sin(6.283 * (m->now_ns / 1e9 + m->phase))) / 2);
    m->now_ns += *run_ns * batch + 50e3;
    return VLY_OK;
}

static uint64_t now_ns(void *user) {
    return (uint64_t)((machine *)user)->now_ns;
}

static vly_sampled sample(machine *m, size_t sides, vly_bench_desc given) {
    vly_bench_desc desc;
    vly_sampled sampled;
    given.struct_size = sizeof given;
    assert_ok(m->t, vly_bench_settle(&given, m->t->diags, &desc));
    assert_ok(m->t,
              vly_sample_until_precise(m->t->arena, &(vly_sampler){sides, take, now_ns, m}, &desc, &sampled));
    return sampled;
}

TEST(the_time_before_the_clock_settles_is_left_out) {
    /* It wakes during the warm-up, and then while samples are taken. */
    const double wakes_ns[] = {0.2e9, 0.34e9, 0.38e9};
    for (size_t i = 0; i < VLY_COUNTOF(wakes_ns); i++) {
        machine m = {t, {186e3}, 0.005, wakes_ns[i]};
        vly_series found = sample(&m, 1, (vly_bench_desc){.warmup_seconds = 0.3}).sides[0];
        assert_true(found.is_precise && fabs(found.summary.median / 186e3 - 1) < 0.005);
        assert_true(m.now_ns < 0.8e9);
    }
}

/* At its power limit a GPU holds each clock long enough for an interval to look tight. */
TEST(a_device_that_has_slowed_down_is_sampled_throughout) {
    for (int phase = 0; phase < 10; phase++) {
        machine m = {t, {230e3}, 0.001, .swing = 0.03, .phase = phase / 10.0};
        vly_series found = sample(&m, 1, (vly_bench_desc){.warmup_seconds = 0.3}).sides[0];
        assert_true(fabs(found.summary.median / (230e3 * 1.17) - 1) < 0.005);
    }
}

TEST(short_runs_are_batched) {
    const struct {
        double run_ns;
        uint32_t given, batch;
    } cases[] = {{3e3, 0, 1024}, {186e3, 0, 16}, {5e6, 0, 1}, {0, 0, 1024}, {3e3, 7, 7}};
    for (size_t i = 0; i < VLY_COUNTOF(cases); i++) {
        machine m = {t, {cases[i].run_ns}};
        vly_bench_desc desc = {.warmup_seconds = 0.02, .batch = cases[i].given};
        assert_int_equal(sample(&m, 1, desc).sides[0].batch, cases[i].batch);
    }
}

TEST(noise_takes_more_samples_until_the_time_is_up) {
    machine quiet = {t, {2e6}, 0.002}, noisy = {t, {2e6}, 0.03}, wild = {t, {2e6}, 0.5}, slow = {t, {10e9}};
    vly_series few = sample(&quiet, 1, (vly_bench_desc){0}).sides[0];
    vly_series many = sample(&noisy, 1, (vly_bench_desc){0}).sides[0];
    assert_true(few.is_precise && many.is_precise && many.samples.count > few.samples.count);
    assert_false(sample(&wild, 1, (vly_bench_desc){0}).sides[0].is_precise);
    assert_true(wild.now_ns > 1e9 && wild.now_ns < 1.6e9);
    assert_int_equal(sample(&slow, 1, (vly_bench_desc){0}).sides[0].samples.count, VLY_FEWEST_SAMPLES);
    assert_true(sample(&quiet, 1, (vly_bench_desc){.min_samples = 900}).sides[0].samples.count >= 900);
}

TEST(interleaving_sees_five_percent_through_a_drift_of_fifty) {
    const struct {
        double factor;
        vly_change change;
    } cases[] = {{1, VLY_CHANGE_NONE}, {1.05, VLY_CHANGE_SLOWER}, {0.95, VLY_CHANGE_FASTER}};
    for (size_t i = 0; i < 20 * VLY_COUNTOF(cases); i++) {
        machine m = {t, {100e3, 100e3 * cases[i % 3].factor}, 0.03, .slowing = 0.5};
        vly_summary ratios = sample(&m, 2, (vly_bench_desc){0}).ratios.summary;
        assert_int_equal(vly_paired_difference(ratios, 0.02).change, cases[i % 3].change);
    }
}

TEST(occupancy_follows_from_registers_and_the_group) {
    const struct {
        double registers;
        uint64_t threads;
        double occupancy;
        const char *meaning;
    } cases[] = {{32, 256, 1, "100% (8 groups on a multiprocessor)"},
                 {33, 256, 0.75, "limited by registers"},
                 {168, 256, 0.125, "(1 group on"},
                 {16, 32, 0.5, "limited by the group's size"},
                 {16, 768, 0.75, "limited by the group's size"}};
    for (size_t i = 0; i < VLY_COUNTOF(cases); i++) {
        vly_statistic said[] = {
            {"Register Count", cases[i].registers}, {"Stack Size", 24}, {"shaderWarpsPerSM", 64}};
        vly_bench_kernel kernel;
        assert_ok(t, vly_interpret_statistics(t->arena, &(vly_statistics){said, VLY_COUNTOF(said)},
                                              cases[i].threads, &kernel));
        assert_true(kernel.occupancy == cases[i].occupancy && kernel.spill_bytes == 24 &&
                    kernel.shared_bytes < 0);
        assert_contains(kernel.meaning, cases[i].meaning);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_summary_of_known_values),
        CASE(the_interval_holds_the_median_95_times_in_100),
        CASE(a_change_must_exceed_the_noise),
        CASE(the_time_before_the_clock_settles_is_left_out),
        CASE(a_device_that_has_slowed_down_is_sampled_throughout),
        CASE(short_runs_are_batched),
        CASE(noise_takes_more_samples_until_the_time_is_up),
        CASE(interleaving_sees_five_percent_through_a_drift_of_fifty),
        CASE(occupancy_follows_from_registers_and_the_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
