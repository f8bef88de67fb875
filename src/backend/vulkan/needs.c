/* Compares a shader with the device. A driver may do anything with one that it cannot run, hanging included.
 */
#include <inttypes.h>
#include <stdio.h>

#include "backend/vulkan/capabilities.h"
#include "backend/vulkan/rays.h"
#include "shader/spirv.h"

static vly_status check_version(vly_vk_device *device, uint32_t spirv_version) {
    const vly_vk_adapter *adapter = device->adapter;
    uint32_t minor = spirv_version >> 8 & 0xFF,
             newest = vly_vk_offers_any(adapter, "VK_KHR_spirv_1_4") ? 4 : 3;
    if (adapter->version >= 2)
        newest = adapter->version == 2 ? 5 : 6;
    if (minor > newest && !vly_vk_capture_lowers_spirv(device))
        return vly_vk_unsupported(device, "the shader is SPIR-V 1.%u, but the device takes at most 1.%u",
                                  minor, newest);
    return VLY_OK;
}

static vly_status check_capability(vly_vk_device *device, uint32_t number) {
    const vly_vk_capability *capability = vly_vk_capability_find(number);
    if (!capability)
        return VLY_OK;
    if (!capability->needs)
        return vly_vk_unsupported(device, "the shader needs %s, which Volley does not enable",
                                  capability->name);
    if (!vly_vk_offers_any(device->adapter, capability->needs))
        return vly_vk_unsupported(device, "the shader needs %s, but the device lacks %s%s", capability->name,
                                  strchr(capability->needs, ' ') ? "all of " : "", capability->needs);
    if (!device->traces_rays && vly_slice_starts_with(vly_slice_of(capability->needs), "ray"))
        return vly_vk_unsupported(device,
                                  "the shader needs %s, which only a job with an acceleration structure gets",
                                  capability->name);
    return VLY_OK;
}

static const vly_vk_extension *provider_of(vly_slice spirv_extension) {
    for (const vly_vk_extension *row = vly_vk_extensions; row < vly_vk_extensions + vly_vk_extension_count;
         row++) {
        vly_slice rest = vly_slice_of(row->spirv_extensions ? row->spirv_extensions : ""), name;
        while (vly_slice_split(&rest, ' ', &name)) {
            if (row->name && name.size && vly_slice_equal(name, spirv_extension))
                return row;
        }
    }
    return NULL;
}

static vly_status check_extension(vly_vk_device *device, const char *name) {
    if (vly_name_map_get(&device->adapter->offers, vly_slice_of(name)) != VLY_NOT_FOUND)
        return VLY_OK;
    const vly_vk_extension *provider = provider_of(vly_slice_of(name));
    if (!provider)
        return vly_vk_unsupported(device, "the shader needs %s, which Volley does not enable", name);
    bool is_too_new = provider->first_header > device->instance.newest_header;
    return vly_vk_unsupported(device, "the shader needs %s, but the %s lacks %s", name,
                              is_too_new ? "validation layer" : "device", provider->name);
}

/* A float control's capability does not tell the width, and devices differ by width. */
static vly_status check_execution_mode(vly_vk_device *device, uint32_t mode, uint32_t argument) {
    static const char *const float_controls[] = {
        "DenormPreserve",  "DenormFlushToZero", "SignedZeroInfNanPreserve",
        "RoundingModeRTE", "RoundingModeRTZ",
    };
    char feature[64] = "";
    if (mode == SpvExecutionModeLocalSizeId)
        snprintf(feature, sizeof feature, "maintenance4");
    else if (mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ)
        snprintf(feature, sizeof feature, "shader%sFloat%u",
                 float_controls[mode - SpvExecutionModeDenormPreserve], argument);
    if (*feature && !vly_vk_offers_any(device->adapter, feature))
        return vly_vk_unsupported(device, "the shader needs %s, which the device lacks", feature);
    return VLY_OK;
}

static vly_status check_execution_modes(vly_vk_device *device, vly_slice code) {
    for (vly_spirv_instruction in = {0}; vly_spirv_next(code, &in) && in.opcode != SpvOpFunction;) {
        if (in.opcode == SpvOpExecutionMode || in.opcode == SpvOpExecutionModeId)
            VLY_TRY(check_execution_mode(device, vly_spirv_operand(&in, 1), vly_spirv_operand(&in, 2)));
    }
    return VLY_OK;
}

static vly_status check_wave_stage(vly_vk_device *device, const vly_shader_desc *shader) {
    for (size_t i = 0; i < shader->interface->capabilities.count; i++) {
        uint32_t capability = shader->interface->capabilities.items[i];
        bool is_quad = capability == SpvCapabilityGroupNonUniformQuad;
        VkShaderStageFlags stages = is_quad ? device->adapter->quad_stages : device->adapter->wave_stages;
        if (capability >= SpvCapabilityGroupNonUniform && capability <= SpvCapabilityGroupNonUniformQuad &&
            !(stages & vly_vk_stage_bits[shader->stage]))
            return vly_vk_unsupported(device, "the device has no %s operations in %s",
                                      is_quad ? "quad" : "wave", vly_stages[shader->stage].name);
    }
    return VLY_OK;
}

static vly_status check_wave_size(vly_vk_device *device, uint32_t size, const uint32_t group_size[3]) {
    const vly_vk_adapter *adapter = device->adapter;
    const vly_device_info *info = &adapter->caps.info;
    if (size == 0 || (adapter->has_one_wave_size && size == info->wave_size))
        return VLY_OK;
    if (adapter->has_one_wave_size)
        return vly_vk_unsupported(device, "the shader needs waves of %u lanes, but the device's have %u",
                                  size, info->wave_size);
    if (!adapter->max_waves_per_group)
        return vly_vk_unsupported(
            device, "the shader needs waves of %u lanes, but the device cannot promise a size", size);
    if (size < info->min_wave_size || size > info->max_wave_size || (size & (size - 1)))
        return vly_vk_unsupported(
            device, "the shader needs waves of %u lanes, but the device's have a power of two from %u to %u",
            size, info->min_wave_size, info->max_wave_size);
    uint64_t threads = (uint64_t)group_size[0] * group_size[1] * group_size[2];
    if (threads > (uint64_t)size * adapter->max_waves_per_group)
        return vly_vk_unsupported(device,
                                  "a group has %" PRIu64 " threads, but the device allows %u waves of %u",
                                  threads, adapter->max_waves_per_group, size);
    return VLY_OK;
}

static vly_status check_shared_memory(vly_vk_device *device, const vly_shader_interface *interface) {
    uint64_t most_shared_bytes = device->base.caps.info.max_shared_bytes;
    if (interface->shared_bytes > most_shared_bytes)
        return vly_vk_unsupported(
            device, "the shader needs %" PRIu64 " bytes of shared memory, but the device has %" PRIu64,
            interface->shared_bytes, most_shared_bytes);
    return VLY_OK;
}

vly_status vly_vk_check_needs(vly_vk_device *device, const vly_shader_desc *desc) {
    const vly_shader_interface *interface = desc->interface;
    if (desc->code->format == VLY_CODE_PTX) {
        if (!device->takes_ptx)
            return vly_vk_unsupported(device, "this device was not opened for kernels in PTX");
        /* The driver launches it with any amount, and loses the device if that is too much. */
        return check_shared_memory(device, interface);
    }
    if (desc->code->format != VLY_CODE_SPIRV)
        return vly_vk_unsupported(device, "Vulkan runs only SPIR-V");
    VLY_TRY(check_version(device, interface->spirv_version));
    bool drops_queries = vly_vk_has_idle_queries(desc);
    for (size_t i = 0; i < interface->capabilities.count; i++) {
        if (!drops_queries || interface->capabilities.items[i] != SpvCapabilityRayQueryKHR)
            VLY_TRY(check_capability(device, interface->capabilities.items[i]));
    }
    for (size_t i = 0; i < interface->extensions.count; i++) {
        if (!drops_queries || !vly_streq(interface->extensions.items[i], "SPV_KHR_ray_query"))
            VLY_TRY(check_extension(device, interface->extensions.items[i]));
    }
    VLY_TRY(check_wave_stage(device, desc));
    VLY_TRY(check_execution_modes(device, desc->code->bytes));
    VLY_TRY(check_shared_memory(device, interface));
    return check_wave_size(device, desc->wave_size, interface->group_size);
}
