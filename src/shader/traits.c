#include "shader/traits.h"

#include "base/names.h"
#include "shader/dxil/bitstream.h"
#include "shader/dxil/container.h"
#include "shader/dxil/module.h"
#include "shader/spirv.h"

enum { COOPERATIVE_MATRIX_KHR = 6022, DERIVATIVE_GROUP_QUADS = 5288, DERIVATIVE_GROUP_LINEAR = 5350 };
/* The numbers of LLVM 3.7. */
enum { MODULE_BLOCK = 8, FUNCTION_BLOCK = 12, SYMBOL_BLOCK = 14 };
enum { OLD_COMPARE_EXCHANGE = 37, ATOMIC = 38, COMPARE_EXCHANGE = 46 };

bool vly_spirv_is_atomic(uint32_t opcode) {
    return (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor && opcode != SpvOpAtomicStore) ||
           opcode == SpvOpAtomicFAddEXT || opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT;
}

static bool observes_order(uint32_t opcode) {
    return (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicCompareExchangeWeak) ||
           opcode == SpvOpAtomicFAddEXT || opcode == SpvOpReadClockKHR;
}

static void read_capability(uint32_t capability, vly_shader_traits *traits) {
    traits->has_opaque_accesses |=
        capability == COOPERATIVE_MATRIX_KHR || capability == SpvCapabilityCooperativeMatrixNV;
    traits->uses_waves |=
        (capability >= SpvCapabilityGroupNonUniform && capability <= SpvCapabilityGroupNonUniformQuad) ||
        capability == SpvCapabilitySubgroupBallotKHR || capability == SpvCapabilitySubgroupVoteKHR ||
        capability == SpvCapabilityGroupNonUniformPartitionedNV || capability == DERIVATIVE_GROUP_QUADS ||
        capability == DERIVATIVE_GROUP_LINEAR;
}

/* How many of an instruction's first operands may be ids, for the common ones that end in plain numbers. */
static uint32_t id_operand_count(const vly_spirv_instruction *in) {
    uint32_t most = in->opcode == SpvOpLine                                          ? 0
                    : in->opcode == SpvOpStore                                       ? 2
                    : in->opcode == SpvOpLoad || in->opcode == SpvOpCompositeExtract ? 3
                                                                                     : UINT32_MAX;
    return VLY_MIN(in->operand_count, most);
}

static vly_status read_spirv(vly_arena *scratch, vly_slice module, vly_shader_traits *traits) {
    vly_name_map atomic_results = {.arena = scratch};
    bool has_atomics = false;
    for (vly_spirv_instruction in = {0}; vly_spirv_next(module, &in);) {
        if (in.opcode == SpvOpCapability)
            read_capability(vly_spirv_operand(&in, 0), traits);
        traits->asks_sizes |= in.opcode == SpvOpArrayLength || in.opcode == SpvOpImageQuerySize;
        traits->has_barriers |= in.opcode == SpvOpControlBarrier;
        traits->observes_order |= observes_order(in.opcode);
        if (vly_spirv_is_atomic(in.opcode) && in.operand_count > 1) {
            VLY_TRY(vly_name_map_set(&atomic_results,
                                     (vly_slice){(const char *)&in.operands[1], sizeof(uint32_t)}, 0));
            has_atomics = true;
        }
    }
    bool is_in_code = false;
    for (vly_spirv_instruction in = {0}; has_atomics && vly_spirv_next(module, &in);) {
        is_in_code |= in.opcode == SpvOpFunction;
        for (uint32_t i = vly_spirv_is_atomic(in.opcode) ? 2 : 0; is_in_code && i < id_operand_count(&in);
             i++)
            traits->observes_order |=
                vly_name_map_get(&atomic_results, (vly_slice){(const char *)&in.operands[i],
                                                              sizeof(uint32_t)}) != VLY_NOT_FOUND;
    }
    return VLY_OK;
}

static bool names(const vly_bitcode_record *symbol, const char *prefix) {
    size_t i = 0;
    while (prefix[i] && vly_bitcode_operand(symbol, 1 + i) == (uint64_t)prefix[i])
        i++;
    return !prefix[i];
}

/* Atomics on resources are calls, and those on shared memory are instructions. */
static vly_status read_dxil_record(void *user, const vly_bitcode_record *record) {
    vly_shader_traits *traits = user;
    if (record->block == FUNCTION_BLOCK)
        traits->observes_order |= record->code == OLD_COMPARE_EXCHANGE || record->code == ATOMIC ||
                                  record->code == COMPARE_EXCHANGE;
    if (record->block == SYMBOL_BLOCK) {
        traits->asks_sizes |= names(record, "dx.op.getDimensions");
        traits->observes_order |= names(record, "dx.op.atomic") || names(record, "dx.op.bufferUpdateCounter");
    }
    return VLY_OK;
}

static void read_dxil(vly_arena *scratch, vly_slice container, vly_shader_traits *traits) {
    vly_bitcode_visitor visitor = {1U << MODULE_BLOCK | 1U << FUNCTION_BLOCK | 1U << SYMBOL_BLOCK,
                                   read_dxil_record, traits};
    if (vly_bitcode_walk(scratch, vly_dxil_bitcode(vly_dxil_part(container, "DXIL")), &visitor) != VLY_OK)
        traits->asks_sizes = traits->observes_order = true;
}

static bool mentions(const vly_program *program, const char *word) {
    bool does = false;
    for (size_t i = 0; i < program->sources.count; i++)
        does |= vly_slice_find(program->sources.items[i]->text, vly_slice_of(word)) != NULL;
    for (size_t i = 0; i < program->defines.count; i++)
        does |= program->defines.items[i].value && strstr(program->defines.items[i].value, word);
    for (size_t i = 0; i < program->options.count; i++)
        does |= strstr(program->options.items[i], word) != NULL;
    return does;
}

static void read_opencl_c(const vly_program *program, vly_shader_traits *traits) {
    static const char *const bound_to_places[] = {"sub_group", "work_group_scan", "work_group_broadcast",
                                                  "asm"};
    traits->observes_order =
        program->libraries.count > 0 || mentions(program, "atom") || mentions(program, "include");
    traits->takes_reversed_launch = true;
    for (size_t i = 0; i < VLY_COUNTOF(bound_to_places); i++)
        traits->takes_reversed_launch &= !mentions(program, bound_to_places[i]);
}

vly_status vly_shader_read_traits(vly_arena *scratch, const vly_program *program, vly_shader_traits *traits) {
    *traits = (vly_shader_traits){0};
    if (program->code.format == VLY_CODE_OPENCL_C)
        read_opencl_c(program, traits);
    else if (program->code.format == VLY_CODE_DXIL)
        read_dxil(scratch, program->code.bytes, traits);
    else if (program->code.format != VLY_CODE_PTX)
        VLY_TRY(read_spirv(scratch, program->code.bytes, traits));
    /* An operator takes its sizes from constants. */
    traits->asks_sizes &= !program->is_built_in;
    return VLY_OK;
}
