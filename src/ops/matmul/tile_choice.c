#include "ops/matmul/tile_choice.h"

#include <math.h>

#include "ops/matmul/hopper.h"
#include "ops/matmul/indices.h"
#include "ops/matmul/packing.h"
#include "ops/reduce/rows.h"

extern const vly_kernel vly_kernel_product_floats, vly_kernel_product_vectors, vly_kernel_product_matrices16,
    vly_kernel_product_matrices8, vly_kernel_product_panels16, vly_kernel_product_panels8;

/* The times are those of one multiprocessor of an H200, in nanoseconds. Only their ratios matter. */
typedef struct tile_shape {
    uint32_t tile[2], part[2], depth;
    double step;      /* while it has enough groups to keep it busy */
    double lone_step; /* while it has one */
    double ends;      /* of starting and finishing a tile */
    bool reads_panels;
} tile_shape;

/* In each table the last asks least of a device. */
static const tile_shape float_shapes[] = {
    {{128, 128}, {8, 16}, 8, 720, 815, 3200},
    {{32, 128}, {4, 8}, 16, 450, 550, 800},
    {{128, 32}, {8, 4}, 16, 450, 550, 800},
    {{64, 64}, {4, 8}, 16, 425, 500, 800},
};

/* In fragments. */
static const tile_shape matrix_shapes[] = {
    {{16, 8}, {2, 8}, 4, 1280, 1280, 7000, .reads_panels = true},
    {{8, 16}, {4, 4}, 2, 840, 840, 7000},
    {{8, 8}, {4, 4}, 2, 480, 780, 2500},
    {{4, 8}, {2, 4}, 4, 600, 700, 1600},
    {{4, 8}, {2, 4}, 2, 295, 370, 1600},
    {{8, 4}, {4, 2}, 2, 295, 370, 1600},
    {{2, 8}, {2, 2}, 2, 190, 310, 900},
    {{8, 2}, {2, 2}, 2, 190, 310, 900},
    {{4, 4}, {2, 2}, 4, 385, 385, 900},
    {{4, 4}, {2, 2}, 2, 180, 305, 850},
};

/* In fragments of 16. A step is here a whole turn of the kernel's loop. */
static const tile_shape hopper_shapes[] = {
    {{16, 8}, {2, 8}, VLY_HOPPER_LOOP_TERMS / 16, 1800, 1800, 4300},
    {{8, 8}, {2, 8}, VLY_HOPPER_LOOP_TERMS / 16, 1020, 1400, 2100},
};

/* A software device takes many seconds to compile a larger part, and gains nothing by it. */
static const tile_shape software_matrix_shapes[] = {
    {{4, 4}, {1, 4}, 2, 170, 300, 850, .reads_panels = true},
    {{4, 4}, {2, 2}, 2, 195, 340, 850},
};

enum {
    LAUNCH_TIME = 3000,
    PARTIAL_SUMS_PER_NANOSECOND = 300,
    DEALT_ELEMENTS_PER_NANOSECOND = 900,
    /* Of factors that come from memory, and are used once. */
    STAGED_ELEMENTS_PER_NANOSECOND = 1150,
    HOPPER_ELEMENTS_PER_NANOSECOND = 1650,
    MAX_CHOSEN_SLICES = 512,
};

/* product_hopper is slower by this unless both factors are row-major. */
#define HOPPER_TRANSPOSED_FACTOR 1.2

/* The shapes for one type of factor. */
typedef struct family {
    const vly_kernel *kernel, *panel_kernel; /* the second may be NULL */
    const tile_shape *shapes;
    size_t count;
    uint32_t unit, wave_size;
} family;

static const family hopper_family = {&vly_kernel_product_hopper, NULL, hopper_shapes,
                                     VLY_COUNTOF(hopper_shapes), 16,   32};

static bool has_fragments(const vly_hardware *hardware, uint32_t size) {
    for (size_t i = 0; i < hardware->matrix_shapes.count; i++) {
        const vly_matrix_shape *s = &hardware->matrix_shapes.items[i];
        if (s->m == size && s->n == size && s->k == size && s->factor_type == VLY_F16 &&
            s->sum_type == VLY_F32 && !s->group_threads && !s->is_flexible)
            return true;
    }
    return false;
}

vly_fragments vly_fragments_of(const vly_target *target) {
    /* With these waves, a step of every shape has a whole number of vectors for each thread. */
    static const vly_fragments known[] = {{16, 32}, {8, 8}};
    for (size_t i = 0; target && i < VLY_COUNTOF(known); i++) {
        if (has_fragments(target->hardware, known[i].size))
            return known[i];
    }
    return (vly_fragments){0};
}

/* Panels need each lane to hold eight elements of a fragment, and the same ones in two pipelines. Vulkan
 * promises neither, and some devices hold each element twice. */
bool vly_takes_panels(const vly_device_info *info) {
    enum { NVIDIA = 0x10DE, MESA_SOFTWARE = 0x10005 };
    return info->vendor_id == NVIDIA || info->vendor_id == MESA_SOFTWARE;
}

static family family_of(const vly_target *target, vly_dtype type) {
    bool is_software = target->info->kind == VLY_DEVICE_SOFTWARE;
    if (type == VLY_DT_FLOAT32) {
        size_t first = is_software ? VLY_COUNTOF(float_shapes) - 1 : 0;
        return (family){&vly_kernel_product_floats, NULL, float_shapes + first,
                        VLY_COUNTOF(float_shapes) - first, 1};
    }
    vly_fragments f = vly_fragments_of(target);
    const vly_kernel *panels = f.size == 16 ? &vly_kernel_product_panels16 : &vly_kernel_product_panels8;
    return (family){f.size == 16 ? &vly_kernel_product_matrices16 : &vly_kernel_product_matrices8,
                    vly_takes_panels(target->info) ? panels : NULL,
                    is_software ? software_matrix_shapes : matrix_shapes,
                    is_software ? VLY_COUNTOF(software_matrix_shapes) : VLY_COUNTOF(matrix_shapes),
                    f.size,
                    f.wave_size};
}

static vly_tiling tiling_of(const family *f, const tile_shape *s) {
    uint32_t parts = s->tile[0] / s->part[0] * (s->tile[1] / s->part[1]);
    return (vly_tiling){s->reads_panels ? f->panel_kernel : f->kernel,
                        {s->tile[0] * f->unit, s->tile[1] * f->unit},
                        {s->part[0] * f->unit, s->part[1] * f->unit},
                        s->depth * f->unit,
                        parts * VLY_MAX(f->wave_size, 1),
                        f->wave_size,
                        .reads_panels = s->reads_panels};
}

static bool fits(vly_lowering *lowering, const vly_tiling *tiling) {
    vly_op_launch launch = vly_tiling_launch(tiling);
    return vly_launch_fits(lowering, &launch);
}

bool vly_has_tiles(vly_lowering *lowering, vly_dtype type) {
    const vly_target *target = vly_lowering_target(lowering);
    family f = target ? family_of(target, type) : (family){0};
    if (!f.unit)
        return false;
    vly_tiling least = tiling_of(&f, &f.shapes[f.count - 1]);
    return fits(lowering, &least);
}

bool vly_b_lies_along_terms(const vly_product *product) {
    return vly_product_step(product, VLY_PRODUCT_B, VLY_PRODUCT_TERMS) <
           vly_product_step(product, VLY_PRODUCT_B, VLY_PRODUCT_COLUMNS);
}

/* A device that does not say is taken for a middling GPU, or a small processor. */
static uint32_t multiprocessors_of(const vly_target *target) {
    if (target->hardware->multiprocessors)
        return target->hardware->multiprocessors;
    return target->info->kind == VLY_DEVICE_SOFTWARE ? 4 : 32;
}

/* For at most so many slices, unless a slice would be too long. */
static uint32_t slice_terms_of(const vly_product *product, uint32_t slices, uint32_t step_terms) {
    uint32_t terms = vly_parts_of((uint32_t)vly_product_count(product, VLY_PRODUCT_TERMS), slices);
    return (uint32_t)vly_round_up(VLY_MIN(terms, VLY_MAX_SLICE_TERMS), step_terms);
}

static double time_of(const vly_target *target, const vly_product *product, const tile_shape *shape,
                      const vly_tiling *tiling) {
    double slices =
        vly_parts_of((uint32_t)vly_product_count(product, VLY_PRODUCT_TERMS), tiling->slice_terms);
    double groups = ceil((double)vly_tiling_groups(tiling, product) * slices / multiprocessors_of(target));
    double steps = (double)tiling->slice_terms / tiling->depth;
    double time = steps * fmax(groups * shape->step, shape->lone_step) + groups * shape->ends;
    if (vly_tiling_needs_total(tiling, product))
        time += LAUNCH_TIME + slices * (double)vly_product_results(product) / PARTIAL_SUMS_PER_NANOSECOND;
    if (tiling->reads_panels)
        time += LAUNCH_TIME + (double)vly_panel_elements(tiling, product) / DEALT_ELEMENTS_PER_NANOSECOND;
    return time;
}

/* Sets the slices that should take least time, and gives that time. */
static double choose_slices(vly_lowering *lowering, const vly_product *product, const tile_shape *shape,
                            vly_tiling *tiling) {
    vly_tiling trial = *tiling;
    double least = INFINITY;
    for (uint32_t slices = 1; slices <= MAX_CHOSEN_SLICES; slices += (slices + 3) / 4) {
        if (slices > 1 &&
            !vly_temporary_fits(lowering, VLY_DT_FLOAT32, vly_product_results(product) * slices))
            break;
        trial.slice_terms = slice_terms_of(product, slices, trial.depth);
        double time = time_of(vly_lowering_target(lowering), product, shape, &trial);
        if (time < least) {
            *tiling = trial;
            least = time;
        }
    }
    return least;
}

typedef struct choice {
    vly_tiling tiling; /* without a kernel if none fits */
    double time;
} choice;

static choice choose_in(vly_lowering *lowering, const vly_product *product, const family *f) {
    choice best = {.time = INFINITY};
    for (size_t i = 0; i < f->count; i++) {
        vly_tiling tiling = tiling_of(f, &f->shapes[i]);
        if (!tiling.kernel ||
            (tiling.reads_panels &&
             !vly_temporary_fits(lowering, VLY_DT_FLOAT16, vly_panel_elements(&tiling, product))))
            continue;
        double time = choose_slices(lowering, product, &f->shapes[i], &tiling);
        if (time < best.time && fits(lowering, &tiling))
            best = (choice){tiling, time};
    }
    return best;
}

/* With two things that decide between families, but not between the shapes of one. */
static bool is_hopper_faster(const vly_product *product, double hopper_time, double other_time) {
    double lines = (double)vly_product_count(product, VLY_PRODUCT_ROWS) +
                   (double)vly_product_count(product, VLY_PRODUCT_COLUMNS);
    double elements = lines * (double)vly_product_count(product, VLY_PRODUCT_TERMS) *
                      (double)vly_product_count(product, VLY_PRODUCT_BATCH);
    bool is_transposed =
        vly_product_step(product, VLY_PRODUCT_A, VLY_PRODUCT_TERMS) != 1 || vly_b_lies_along_terms(product);
    return fmax(hopper_time * (is_transposed ? HOPPER_TRANSPOSED_FACTOR : 1),
                elements / HOPPER_ELEMENTS_PER_NANOSECOND) <
           fmax(other_time, elements / STAGED_ELEMENTS_PER_NANOSECOND);
}

vly_tiling vly_choose_tiles(vly_lowering *lowering, const vly_product *product) {
    const vly_target *target = vly_lowering_target(lowering);
    family f = family_of(target, product->tensors[VLY_PRODUCT_A].type);
    choice usual = choose_in(lowering, product, &f);
    if (!vly_hopper_suits(lowering, product))
        return usual.tiling;
    choice hopper = choose_in(lowering, product, &hopper_family);
    bool is_better = target->hardware->tunes_small_work || is_hopper_faster(product, hopper.time, usual.time);
    return hopper.tiling.kernel && is_better ? hopper.tiling : usual.tiling;
}

vly_tiling vly_choose_vectors(vly_lowering *lowering, const vly_product *product) {
    enum { THREADS = 256, PART_COLUMNS = 4, GROUPS_TO_FILL = 3, LEAST_STEPS = 16 };
    uint64_t terms = vly_product_count(product, VLY_PRODUCT_TERMS);
    uint32_t rows = vly_product_count(product, VLY_PRODUCT_ROWS) == 1 ? 1 : VLY_FEW_ROWS;
    uint32_t depth = !vly_b_lies_along_terms(product) ? 8 : terms < 2048 ? 16 : 128;
    vly_tiling tiling = {&vly_kernel_product_vectors,
                         {rows, THREADS / depth * PART_COLUMNS},
                         {rows, PART_COLUMNS},
                         depth,
                         THREADS};
    uint64_t wanted = GROUPS_TO_FILL * multiprocessors_of(vly_lowering_target(lowering));
    uint64_t slices = VLY_MIN(wanted / vly_tiling_groups(&tiling, product), terms / depth / LEAST_STEPS);
    tiling.slice_terms = slice_terms_of(product, (uint32_t)VLY_MAX(slices, 1), depth);
    return fits(lowering, &tiling) ? tiling : (vly_tiling){0};
}
