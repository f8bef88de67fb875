#include "bench/sampler.h"

#include <math.h>

#include "base/limits.h"

/* Against this, the few microseconds that start a submission do not show. */
#define SAMPLE_NS 2e6
#define WINDOW_SECONDS 0.02
/* Between two windows of the warm-up, or two halves of the samples. */
#define SETTLED_SHARE 0.02
/* From the fastest window of the warm-up to the samples. */
#define THROTTLED_SHARE 0.05
/* An interval can be tight by chance over a shorter time, or with fewer samples. */
#define LEAST_SAMPLING_SECONDS 0.1
enum { ENOUGH_SAMPLES = 20, MOST_DEFAULT_BATCH = 1024 };

typedef struct sampling {
    vly_arena *arena;
    const vly_sampler *sampler;
    const vly_bench_desc *desc;
    vly_sampled *out;
    VLY_LIST(double) room;
    double fastest_window_ns;
} sampling;

static uint64_t now(const sampling *s) {
    return s->sampler->now_ns(s->sampler->user);
}

static double seconds_since(const sampling *s, uint64_t start_ns) {
    return (double)(now(s) - start_ns) / 1e9;
}

static size_t count_of(const sampling *s) {
    return s->out->sides[0].samples.count;
}

/* With two sides, how they compare matters more than either's time. */
static vly_series *watched(const sampling *s) {
    return s->sampler->sides > 1 ? &s->out->ratios : &s->out->sides[0];
}

/* The sides take turns to go first, so that a drift favours neither. */
static vly_status take_round(sampling *s) {
    size_t sides = s->sampler->sides, round = count_of(s);
    double run_ns[VLY_MOST_SIDES] = {0};
    for (size_t i = 0; i < sides; i++) {
        size_t side = (round + i) % sides;
        vly_series *series = &s->out->sides[side];
        VLY_TRY(s->sampler->take(s->sampler->user, side, series->batch, &run_ns[side]));
        VLY_APPEND(s->arena, series->samples, run_ns[side]);
    }
    if (sides > 1)
        VLY_APPEND(s->arena, s->out->ratios.samples, fmax(run_ns[1], 1) / fmax(run_ns[0], 1));
    if (s->room.count <= round)
        VLY_TRY_ALLOC(VLY_PUSH(s->arena, s->room));
    return VLY_OK;
}

static void keep_last(vly_series *series, size_t count) {
    for (size_t i = 0; i < count && count <= series->samples.count; i++)
        series->samples.items[i] = series->samples.items[series->samples.count - count + i];
    series->samples.count = VLY_MIN(series->samples.count, count);
}

static void keep_last_rounds(const sampling *s, size_t count) {
    for (size_t side = 0; side < s->sampler->sides; side++)
        keep_last(&s->out->sides[side], count);
    keep_last(&s->out->ratios, count);
}

static vly_summary summary_of(const sampling *s, const vly_series *series, size_t first, size_t count) {
    return vly_summarize(series->samples.items + first, count, s->room.items);
}

/* Powers of two, so that two runs choose alike. It only grows, since clocks speed up. */
static void grow_batches(const sampling *s) {
    for (size_t side = 0; side < s->sampler->sides && !s->desc->batch; side++) {
        vly_series *series = &s->out->sides[side];
        double run_ns = series->samples.items[series->samples.count - 1];
        /* A coarse clock may read nothing at all, so one sample is trusted only so far. */
        uint32_t most = VLY_MIN(series->batch * 8, MOST_DEFAULT_BATCH);
        while (series->batch < most && series->batch * run_ns < SAMPLE_NS)
            series->batch *= 2;
    }
}

/* A sleeping GPU is steady too, so two windows that agree end this only after the least time. */
static vly_status warm_up(sampling *s) {
    uint64_t began_ns = now(s);
    double least = s->desc->warmup_seconds;
    for (double before = HUGE_VAL;;) {
        uint64_t window_ns = now(s);
        do {
            VLY_TRY(take_round(s));
            grow_batches(s);
        } while (seconds_since(s, window_ns) < fmin(WINDOW_SECONDS, s->desc->seconds / 4) &&
                 count_of(s) < VLY_MAX_BENCH_SAMPLES);
        double median = summary_of(s, &s->out->sides[0], 0, count_of(s)).median;
        double seconds = seconds_since(s, began_ns);
        s->fastest_window_ns = fmin(s->fastest_window_ns, median);
        keep_last_rounds(s, 0);
        if (seconds >= least + s->desc->seconds / 2 ||
            (seconds >= least && fabs(median - before) <= SETTLED_SHARE * median))
            return VLY_OK;
        before = median;
    }
}

static bool has_drifted(const sampling *s) {
    size_t half = count_of(s) / 2;
    vly_summary early = summary_of(s, &s->out->sides[0], 0, half);
    vly_summary late = summary_of(s, &s->out->sides[0], half, count_of(s) - half);
    return early.low > late.high * (1 + SETTLED_SHARE) || late.low > early.high * (1 + SETTLED_SHARE);
}

/* A GPU at its power limit hunts between clocks, for about a second at a time, so no short stretch is
 * typical. Two sides that alternate share its swings. */
static bool is_throttled(const sampling *s) {
    return s->sampler->sides == 1 &&
           s->out->sides[0].summary.median > s->fastest_window_ns * (1 + THROTTLED_SHARE);
}

static void conclude(const sampling *s, vly_series *series) {
    series->summary = summary_of(s, series, 0, series->samples.count);
    series->is_precise = vly_uncertainty(series->summary) <= s->desc->precision;
}

static vly_status sample(sampling *s) {
    const vly_bench_desc *desc = s->desc;
    uint64_t began_ns = now(s);
    for (size_t next_look = VLY_MAX(desc->min_samples, ENOUGH_SAMPLES);;) {
        VLY_TRY(take_round(s));
        size_t count = count_of(s);
        double seconds = seconds_since(s, began_ns);
        if (count >= VLY_MAX_BENCH_SAMPLES || (seconds >= desc->seconds && count >= desc->min_samples))
            return VLY_OK;
        if (count < next_look || seconds < LEAST_SAMPLING_SECONDS)
            continue;
        /* Each look sorts, and gives chance another try, so they get rarer. */
        next_look = count + count / 4;
        conclude(s, watched(s));
        if (is_throttled(s))
            continue;
        /* The clock had not settled after all. */
        if (has_drifted(s))
            keep_last_rounds(s, count / 2);
        else if (watched(s)->is_precise)
            return VLY_OK;
    }
}

vly_status vly_sample_until_precise(vly_arena *arena, const vly_sampler *sampler, const vly_bench_desc *desc,
                                    vly_sampled *sampled) {
    sampling s = {arena, sampler, desc, sampled, .fastest_window_ns = HUGE_VAL};
    *sampled = (vly_sampled){0};
    for (size_t side = 0; side < sampler->sides; side++)
        sampled->sides[side].batch = VLY_MAX(desc->batch, 1);
    VLY_TRY(warm_up(&s));
    VLY_TRY(sample(&s));
    for (size_t side = 0; side < sampler->sides; side++)
        conclude(&s, &sampled->sides[side]);
    conclude(&s, watched(&s));
    return VLY_OK;
}
