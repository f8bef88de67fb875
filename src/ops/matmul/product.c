#include "ops/matmul/hopper.h"
#include "ops/matmul/indices.h"
#include "ops/matmul/packing.h"
#include "ops/matmul/tile_choice.h"
#include "ops/reduce/rows.h"

extern const vly_kernel vly_kernel_product_total;

/* Below these, a thread for each result is as fast. */
enum { LEAST_MULTIPLICATIONS = 1 << 15, LEAST_LINES = 16, LEAST_LONE_TERMS = 256 };
/* A software device does this many in less time than it takes to compile a tuned kernel. */
enum { LEAST_SOFTWARE_MULTIPLICATIONS = 1 << 25 };

enum { TOTAL_THREADS = 128, MANY_SLICES = 16 };

static uint32_t count_of(const vly_product *product, uint32_t index) {
    return (uint32_t)vly_product_count(product, index);
}

bool vly_is_worth_tuning(vly_lowering *lowering, uint64_t multiplications) {
    const vly_target *target = vly_lowering_target(lowering);
    if (!target)
        return false;
    bool is_software = target->info->kind == VLY_DEVICE_SOFTWARE;
    return target->hardware->tunes_small_work ||
           multiplications >= (is_software ? LEAST_SOFTWARE_MULTIPLICATIONS : LEAST_MULTIPLICATIONS);
}

vly_dtype vly_product_factor_type(vly_lowering *lowering, vly_dtype type) {
    return type == VLY_DT_FLOAT16 && vly_has_tiles(lowering, type) ? type : VLY_DT_FLOAT32;
}

/* Gives the factor the strides of its copy. Axes along which it repeats stay out of that. */
static vly_packing packing_of(vly_product *product, uint32_t side, vly_dtype type) {
    vly_product_axis *terms = &product->indices[VLY_PRODUCT_TERMS].axes[0];
    vly_packing packing = {&product->tensors[side], type, count_of(product, VLY_PRODUCT_TERMS),
                           terms->strides[side]};
    const uint32_t indices[] = {side, VLY_PRODUCT_BATCH};
    terms->strides[side] = 1;
    for (size_t i = 0; i < VLY_COUNTOF(indices); i++) {
        vly_product_index *index = &product->indices[indices[i]];
        for (vly_product_axis *axis = index->axes; axis < index->axes + index->count; axis++) {
            if (axis->strides[side])
                axis->strides[side] =
                    vly_packing_add_axis(&packing, vly_plain_axis(axis->size, axis->strides[side]));
        }
    }
    return packing;
}

/* Whatever it may need: a copy of either factor, and the partial sums of the longest slices. */
static bool has_room(vly_lowering *lowering, const vly_product *product, uint64_t results) {
    vly_dtype type = vly_product_factor_type(lowering, product->tensors[VLY_PRODUCT_A].type);
    vly_product copy = *product;
    bool is_packed = product->indices[VLY_PRODUCT_TERMS].count > 1;
    for (uint32_t side = VLY_PRODUCT_A; !is_packed && side <= VLY_PRODUCT_B; side++) {
        vly_packing packing = packing_of(&copy, side, type);
        if (!vly_temporary_fits(lowering, type, vly_packing_count(&packing)))
            return false;
    }
    uint32_t slices = vly_parts_of(count_of(product, VLY_PRODUCT_TERMS), VLY_MAX_SLICE_TERMS);
    return slices == 1 || vly_temporary_fits(lowering, VLY_DT_FLOAT32, results * slices);
}

bool vly_product_suits(vly_lowering *lowering, const vly_product *product) {
    uint64_t rows = vly_product_count(product, VLY_PRODUCT_ROWS);
    uint64_t columns = vly_product_count(product, VLY_PRODUCT_COLUMNS);
    uint64_t terms = vly_product_count(product, VLY_PRODUCT_TERMS);
    uint64_t results = vly_product_results(product);
    vly_ask_for_hopper(lowering, product);
    bool is_tiny = VLY_MAX(rows, columns) < LEAST_LINES && terms < LEAST_LONE_TERMS;
    if (results > INT32_MAX || terms > INT32_MAX ||
        !vly_is_worth_tuning(lowering, is_tiny ? 0 : results * terms))
        return false;
    return vly_has_tiles(lowering, VLY_DT_FLOAT32) && has_room(lowering, product, results);
}

static vly_op_launch launch_of(const vly_product *product, const vly_tiling *tiling,
                               const bool is_along_terms[2]) {
    vly_op_launch launch = vly_tiling_launch(tiling);
    vly_product_describe(product, &launch);
    for (uint32_t side = VLY_PRODUCT_A; side <= VLY_PRODUCT_B; side++)
        launch.constants[VLY_PRODUCT_ALONG_TERMS + side] = is_along_terms[side];
    launch.constants[VLY_PRODUCT_HAS_EVEN_STEPS] = vly_product_has_even_steps(product, tiling->depth);
    launch.params[VLY_PRODUCT_SLICE_STRIDE] = product->tensors[VLY_PRODUCT_OUTPUT].strides[0];
    return launch;
}

static vly_status launch_slices(vly_lowering *lowering, const vly_op_launch *launch,
                                const vly_product *product, const vly_tiling *tiling) {
    uint32_t slices = vly_parts_of(count_of(product, VLY_PRODUCT_TERMS), tiling->slice_terms);
    return vly_launch_groups(lowering, launch, vly_tiling_groups(tiling, product) * slices);
}

static vly_status deal_panels(vly_lowering *lowering, const vly_product *product, const vly_tiling *tiling,
                              bool is_along_terms, vly_tensor *panels) {
    uint32_t count = (uint32_t)vly_panel_elements(tiling, product);
    VLY_TRY(vly_lower_temporary(lowering, VLY_DT_FLOAT16, 1, &count, panels));
    vly_tiling dealing = vly_dealing_for(tiling);
    vly_product one_column = *product;
    one_column.indices[VLY_PRODUCT_COLUMNS].count = 0;
    vly_op_launch launch = launch_of(&one_column, &dealing, (const bool[]){is_along_terms, false});
    launch.tensors[VLY_PRODUCT_PANELS] = panels;
    launch.params[VLY_PRODUCT_PANEL_ROWS] = vly_panel_rows(tiling, product);
    return launch_slices(lowering, &launch, &one_column, &dealing);
}

static vly_status launch_tiles(vly_lowering *lowering, const vly_product *product, const vly_tiling *tiling,
                               const bool is_along_terms[2]) {
    vly_op_launch launch = launch_of(product, tiling, is_along_terms);
    vly_tensor panels;
    if (tiling->reads_panels) {
        VLY_TRY(deal_panels(lowering, product, tiling, is_along_terms[VLY_PRODUCT_A], &panels));
        launch.tensors[VLY_PRODUCT_PANELS] = &panels;
        launch.params[VLY_PRODUCT_PANEL_ROWS] = vly_panel_rows(tiling, product);
    }
    return launch_slices(lowering, &launch, product, tiling);
}

/* The bare sums, into a packed tensor of [slices, results]. */
static vly_status direct_to_partials(vly_lowering *lowering, vly_product *product, uint32_t slices) {
    static const uint32_t order[] = {VLY_PRODUCT_COLUMNS, VLY_PRODUCT_ROWS, VLY_PRODUCT_BATCH};
    uint32_t results = 1;
    for (size_t i = 0; i < VLY_COUNTOF(order); i++) {
        vly_product_index *index = &product->indices[order[i]];
        for (vly_product_axis *axis = index->axes; axis < index->axes + index->count; axis++) {
            axis->strides[VLY_PRODUCT_OUTPUT] = results;
            results *= axis->size;
        }
    }
    product->tensors[VLY_PRODUCT_ADDEND] = (vly_tensor){0};
    product->alpha = 1;
    product->activation = (vly_activation){0};
    vly_tensor own = {0}, *room = product->spare ? product->spare : &own;
    if (!vly_tensor_is_present(room) || room->last < slices * results - 1)
        VLY_TRY(vly_lower_temporary(lowering, VLY_DT_FLOAT32, 2, (const uint32_t[]){slices, results}, room));
    room->sizes[0] = slices;
    room->sizes[1] = room->strides[0] = results;
    product->tensors[VLY_PRODUCT_OUTPUT] = *room;
    return VLY_OK;
}

static vly_status add_partials(vly_lowering *lowering, const vly_product *product,
                               const vly_tensor *partials) {
    uint32_t depth = partials->sizes[0] < MANY_SLICES ? 1 : 8,
             columns = count_of(product, VLY_PRODUCT_COLUMNS);
    vly_op_launch launch = {
        &vly_kernel_product_total,
        .constants = {[VLY_PRODUCT_DEPTH] = depth, [VLY_PRODUCT_THREADS] = TOTAL_THREADS}};
    vly_product_describe(product, &launch);
    launch.tensors[VLY_PRODUCT_A] = partials;
    uint32_t quads = partials->sizes[1] / columns * vly_parts_of(columns, 4);
    return vly_launch_groups(lowering, &launch, vly_parts_of(quads, TOTAL_THREADS / depth));
}

static vly_status lower_slices(vly_lowering *lowering, const vly_product *product, const vly_tiling *tiling,
                               const bool is_along_terms[2]) {
    uint32_t slices = vly_parts_of(count_of(product, VLY_PRODUCT_TERMS), tiling->slice_terms);
    if (!vly_tiling_needs_total(tiling, product))
        return launch_tiles(lowering, product, tiling, is_along_terms);
    vly_product sums = *product;
    VLY_TRY(direct_to_partials(lowering, &sums, slices));
    VLY_TRY(launch_tiles(lowering, &sums, tiling, is_along_terms));
    return add_partials(lowering, product, &sums.tensors[VLY_PRODUCT_OUTPUT]);
}

/* Makes a factor consist of vectors of the type, and tells which way they run. */
static vly_status vectorize(vly_lowering *lowering, vly_product *product, uint32_t side, vly_dtype type,
                            bool *is_along_terms) {
    uint32_t length = vly_vector_length(type);
    bool has_type = product->tensors[side].type == type;
    *is_along_terms = !has_type || !vly_product_has_vectors(product, side, side, length);
    if (!*is_along_terms || (has_type && vly_product_has_vectors(product, side, VLY_PRODUCT_TERMS, length)))
        return VLY_OK;
    vly_packing packing = packing_of(product, side, type);
    return vly_lower_packing(lowering, &packing, &product->tensors[side]);
}

static vly_status lower_tiles(vly_lowering *lowering, vly_product *product) {
    vly_dtype type = vly_product_factor_type(lowering, product->tensors[VLY_PRODUCT_A].type);
    /* Neighbouring threads store neighbouring columns. */
    if (vly_product_step(product, VLY_PRODUCT_OUTPUT, VLY_PRODUCT_ROWS) <
        vly_product_step(product, VLY_PRODUCT_OUTPUT, VLY_PRODUCT_COLUMNS))
        vly_product_transpose(product);
    bool is_along_terms[2];
    for (uint32_t side = VLY_PRODUCT_A; side <= VLY_PRODUCT_B; side++)
        VLY_TRY(vectorize(lowering, product, side, type, &is_along_terms[side]));
    vly_tiling tiling = vly_choose_tiles(lowering, product);
    return lower_slices(lowering, product, &tiling, is_along_terms);
}

vly_status vly_lower_product(vly_lowering *lowering, const vly_product *product) {
    vly_product p = *product;
    vly_product_fold_batch(&p);
    if (count_of(&p, VLY_PRODUCT_COLUMNS) < count_of(&p, VLY_PRODUCT_ROWS))
        vly_product_transpose(&p);
    if (count_of(&p, VLY_PRODUCT_ROWS) > VLY_FEW_ROWS)
        return lower_tiles(lowering, &p);
    vly_tiling tiling = vly_choose_vectors(lowering, &p);
    return tiling.kernel
               ? lower_slices(lowering, &p, &tiling, (const bool[]){false, vly_b_lies_along_terms(&p)})
               : lower_tiles(lowering, &p);
}
