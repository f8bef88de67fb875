/* Queries, names and chooses the features and extensions in the table of extensions.c. */
#include "backend/vulkan/adapter.h"

_Static_assert(offsetof(vly_vk_feature_struct, values) == offsetof(VkPhysicalDeviceFeatures2, features),
               "features follow the two members that all structs start with");

vly_status vly_vk_offer(vly_vk_adapter *adapter, const char *names) {
    for (vly_slice rest = vly_slice_of(names), name; vly_slice_split(&rest, ' ', &name);)
        VLY_TRY(vly_name_map_set(&adapter->offers, name, 0));
    return VLY_OK;
}

bool vly_vk_offers_any(const vly_vk_adapter *adapter, const char *names) {
    for (vly_slice rest = vly_slice_of(names), name; vly_slice_split(&rest, ' ', &name);) {
        if (vly_name_map_get(&adapter->offers, name) != VLY_NOT_FOUND)
            return true;
    }
    return false;
}

bool vly_vk_has_extension(const vly_vk_adapter *adapter, const char *name) {
    return vly_names_find(VLY_NAMES_OF_LIST(adapter->caps.extensions), vly_slice_of(name)) != VLY_NOT_FOUND;
}

/* A promoted feature has its name in two structs, and is listed once. */
vly_status vly_vk_features_add(vly_arena *arena, vly_vk_adapter *adapter, const char *names,
                               const VkBool32 *values) {
    vly_caps *caps = &adapter->caps;
    for (vly_slice rest = vly_slice_of(names), name; vly_slice_split(&rest, ' ', &name); values++) {
        size_t index = vly_names_find(VLY_NAMES_OF_LIST(caps->features), name);
        if (index == VLY_NOT_FOUND) {
            index = caps->features.count;
            VLY_APPEND(arena, caps->features, (vly_feature){vly_arena_copy(arena, name.data, name.size)});
            VLY_TRY_ALLOC(caps->features.items[index].name);
        }
        if (*values) {
            caps->features.items[index].supported = true;
            VLY_TRY(vly_name_map_set(&adapter->offers, name, 0));
        }
    }
    return VLY_OK;
}

static bool is_core(const vly_vk_adapter *adapter, const vly_vk_extension *row) {
    return (!row->name || row->core_version) && adapter->version >= row->core_version;
}

static bool can_enable(const vly_vk_instance *instance, const vly_vk_adapter *adapter,
                       const vly_vk_extension *row) {
    return row->name && row->first_header <= instance->newest_header &&
           vly_vk_has_extension(adapter, row->name);
}

/* From Vulkan 1.2 on, a version's struct takes the place of those of the extensions promoted to it. */
static bool has_own_struct(const vly_vk_adapter *adapter, const vly_vk_extension *row) {
    return row->features && !(row->name && is_core(adapter, row) && adapter->version >= 2);
}

/* Two extensions may share a struct, which a chain must hold only once. */
static void chain(vly_vk_feature_struct **first, vly_vk_feature_struct *link, uint32_t type) {
    link->type = (VkStructureType)type;
    if (!*first) {
        *first = link;
        return;
    }
    vly_vk_feature_struct *last = *first;
    while (last->next && last->type != link->type)
        last = last->next;
    if (last->type != link->type)
        last->next = link;
}

vly_status vly_vk_features_query(vly_arena *arena, const vly_vk_instance *instance, vly_vk_adapter *adapter) {
    vly_vk_feature_struct *structs = VLY_NEW(arena, vly_vk_feature_struct, vly_vk_extension_count);
    VLY_TRY_ALLOC(structs);
    for (size_t i = 0; i < vly_vk_extension_count; i++) {
        const vly_vk_extension *row = &vly_vk_extensions[i];
        if (!is_core(adapter, row)) {
            if (!can_enable(instance, adapter, row))
                continue;
            VLY_APPEND(arena, adapter->extensions, row->name);
        }
        if (row->name)
            VLY_TRY(vly_vk_offer(adapter, row->name));
        if (row->spirv_extensions)
            VLY_TRY(vly_vk_offer(adapter, row->spirv_extensions));
        if (has_own_struct(adapter, row))
            chain(&adapter->features, &structs[i], row->feature_struct);
    }
    instance->vk.GetPhysicalDeviceFeatures2(adapter->handle, (void *)adapter->features);
    for (size_t i = 0; i < vly_vk_extension_count; i++) {
        if (vly_vk_extensions[i].features)
            VLY_TRY(vly_vk_features_add(arena, adapter, vly_vk_extensions[i].features, structs[i].values));
    }
    vly_vk_limit_robustness(adapter);
    return VLY_OK;
}
