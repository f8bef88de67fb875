#include "job/job.h"

static vly_status copy_from(const void *bytes, uint64_t offset_bytes, void *out, size_t size_bytes) {
    memcpy(out, (const char *)bytes + offset_bytes, size_bytes);
    return VLY_OK;
}

vly_generator vly_generator_of(const void *bytes) {
    return (vly_generator){copy_from, bytes};
}

vly_status vly_resource_fill(const vly_resource *resource, uint64_t offset_bytes, void *out,
                             size_t size_bytes) {
    if (resource->generator.fill)
        return resource->generator.fill(resource->generator.user, offset_bytes, out, size_bytes);
    vly_slice pattern = resource->initial;
    char *bytes = out;
    if (pattern.size == 0) {
        memset(bytes, 0, size_bytes);
        return VLY_OK;
    }
    /* A short pattern is first repeated in ordinary memory: `out` may be a device's, and slow to read. */
    char repeated[4096];
    if (pattern.size <= sizeof repeated / 2 && size_bytes > pattern.size) {
        size_t size = 0;
        for (; size + pattern.size <= sizeof repeated; size += pattern.size)
            memcpy(repeated + size, pattern.data, pattern.size);
        pattern = (vly_slice){repeated, size};
    }
    for (size_t phase = (size_t)(offset_bytes % pattern.size); size_bytes; phase = 0) {
        size_t size = VLY_MIN(size_bytes, pattern.size - phase);
        memcpy(bytes, pattern.data + phase, size);
        bytes += size;
        size_bytes -= size;
    }
    return VLY_OK;
}
