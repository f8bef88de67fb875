/* Writing and reading objects, piece by piece, through an upload and a read-back buffer of a fixed size. */
#include "backend/d3d12/device.h"

enum { BUFFER_UNIT_BYTES = 256 }; /* so that a piece never splits an element */

/* A write has an upload, and a read has `out`. */
typedef struct transfer {
    vly_object *object;
    bool is_write;
    vly_generator upload;
    char *out;
    uint64_t done_bytes; /* of the packed content */
} transfer;

static vly_d3d_staging *staging_of(vly_d3d_device *device, bool is_upload) {
    return is_upload ? &device->upload : &device->read_back;
}

vly_status vly_d3d_make_room(vly_d3d_device *device, bool is_upload, uint64_t size_bytes) {
    vly_d3d_staging *staging = staging_of(device, is_upload);
    if (size_bytes > VLY_D3D_STAGING_BYTES)
        return vly_d3d_unsupported(device, "a depth texture or a set of shader tables is larger than 8 MiB");
    VLY_TRY(vly_d3d_staging_create(device, is_upload ? D3D12_HEAP_TYPE_UPLOAD : D3D12_HEAP_TYPE_READBACK,
                                   VLY_D3D_STAGING_BYTES, staging));
    staging->used_bytes = vly_round_up(staging->used_bytes, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
    return staging->used_bytes + size_bytes > VLY_D3D_STAGING_BYTES ? vly_d3d_finish(&device->base) : VLY_OK;
}

/* Zeros follow the content. */
static vly_status fill(const transfer *t, uint64_t offset_bytes, char *staged, size_t size_bytes) {
    uint64_t content_bytes = t->upload.fill ? t->object->desc.size_bytes : 0;
    size_t filled =
        offset_bytes < content_bytes ? (size_t)VLY_MIN(size_bytes, content_bytes - offset_bytes) : 0;
    memset(staged + filled, 0, size_bytes - filled);
    return filled ? t->upload.fill(t->upload.user, offset_bytes, staged, filled) : VLY_OK;
}

/* Does the host's part for some rows, and gives their offset in staging memory. The caller records the copy.
 */
static vly_status stage(vly_d3d_device *device, transfer *t, vly_d3d_read_back rows, uint64_t *offset_bytes) {
    vly_d3d_staging *staging = staging_of(device, t->is_write);
    char *staged = staging->bytes + (*offset_bytes = staging->used_bytes);
    staging->used_bytes += rows.rows * rows.pitch_bytes;
    for (size_t row = 0; t->is_write && row < rows.rows; row++)
        VLY_TRY(
            fill(t, t->done_bytes + row * rows.row_bytes, staged + row * rows.pitch_bytes, rows.row_bytes));
    if (!t->is_write) {
        rows.out = t->out + t->done_bytes;
        rows.staged = staged;
        VLY_APPEND(device->batch_arena, device->batch.read_backs, rows);
    }
    t->done_bytes += rows.rows * rows.row_bytes;
    VLY_TRY(vly_d3d_want(device, t->object,
                         t->is_write ? D3D12_RESOURCE_STATE_COPY_DEST : D3D12_RESOURCE_STATE_COPY_SOURCE));
    return vly_d3d_begin(device);
}

static uint64_t room_left(vly_d3d_device *device, const transfer *t) {
    return VLY_D3D_STAGING_BYTES - staging_of(device, t->is_write)->used_bytes;
}

static vly_status transfer_buffer(vly_d3d_device *device, transfer *t, uint64_t first_byte,
                                  uint64_t size_bytes) {
    while (t->done_bytes < size_bytes) {
        uint64_t start = first_byte + t->done_bytes, staged_at;
        VLY_TRY(vly_d3d_make_room(device, t->is_write, BUFFER_UNIT_BYTES));
        size_t size = (size_t)VLY_MIN(size_bytes - t->done_bytes, room_left(device, t));
        VLY_TRY(stage(device, t, (vly_d3d_read_back){.row_bytes = size, .pitch_bytes = size, .rows = 1},
                      &staged_at));
        if (t->is_write)
            ID3D12GraphicsCommandList_CopyBufferRegion(device->commands, t->object->resource, start,
                                                       device->upload.resource, staged_at, size);
        else
            ID3D12GraphicsCommandList_CopyBufferRegion(device->commands, device->read_back.resource,
                                                       staged_at, t->object->resource, start, size);
    }
    return VLY_OK;
}

static vly_status transfer_mip(vly_d3d_device *device, transfer *t, uint32_t level) {
    const vly_image_shape *shape = &t->object->desc.image;
    uint32_t width = vly_mip_extent(shape->width, level), height = vly_mip_extent(shape->height, level);
    vly_d3d_read_back rows = {.row_bytes = (size_t)width * vly_texel_bytes(shape->format)};
    rows.pitch_bytes = (size_t)vly_round_up(rows.row_bytes, D3D12_TEXTURE_DATA_PITCH_ALIGNMENT);
    bool is_depth = shape->format.encoding == VLY_TEXEL_DEPTH; /* which can only be copied whole */
    for (uint32_t row = 0; row < height; row += (uint32_t)rows.rows) {
        VLY_TRY(vly_d3d_make_room(device, t->is_write, rows.pitch_bytes * (is_depth ? height : 1)));
        rows.rows = (size_t)VLY_MIN(height - row, room_left(device, t) / rows.pitch_bytes);
        uint64_t staged_at;
        VLY_TRY(stage(device, t, rows, &staged_at));
        D3D12_TEXTURE_COPY_LOCATION image = {t->object->resource, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX,
                                             .SubresourceIndex = level};
        D3D12_TEXTURE_COPY_LOCATION staged = {
            staging_of(device, t->is_write)->resource, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
            .PlacedFootprint = {staged_at,
                                {is_depth ? DXGI_FORMAT_R32_TYPELESS : vly_d3d_format_of(shape->format),
                                 width, (UINT)rows.rows, 1, (UINT)rows.pitch_bytes}}};
        D3D12_BOX box = {0, row, 0, width, row + (UINT)rows.rows, 1};
        if (t->is_write)
            ID3D12GraphicsCommandList_CopyTextureRegion(device->commands, &image, 0, row, 0, &staged, NULL);
        else
            ID3D12GraphicsCommandList_CopyTextureRegion(device->commands, &staged, 0, 0, 0, &image,
                                                        rows.rows == height ? NULL : &box);
    }
    return VLY_OK;
}

static vly_status transfer_all(vly_d3d_device *device, transfer t) {
    const vly_object_desc *desc = &t.object->desc;
    if (desc->kind == VLY_BUFFER)
        return transfer_buffer(device, &t, 0, t.is_write ? t.object->padded_bytes : desc->size_bytes);
    for (uint32_t level = 0; level < desc->image.mip_levels; level++)
        VLY_TRY(transfer_mip(device, &t, level));
    return VLY_OK;
}

/* Only a change of state keeps two copies to the same bytes in order. */
static vly_status end_earlier_copies(vly_d3d_device *device, vly_object *target) {
    if (target->state != D3D12_RESOURCE_STATE_COPY_DEST)
        return VLY_OK;
    VLY_TRY(vly_d3d_want(device, target, D3D12_RESOURCE_STATE_COPY_SOURCE));
    return vly_d3d_begin(device);
}

vly_status vly_d3d_write(vly_device *base, vly_object *object, vly_generator upload) {
    VLY_TRY(end_earlier_copies(vly_d3d_device_of(base), object));
    return transfer_all(vly_d3d_device_of(base), (transfer){object, true, upload});
}

vly_status vly_d3d_write_bytes(vly_d3d_device *device, vly_object *object, const void *bytes) {
    return vly_d3d_write(&device->base, object, vly_generator_of(bytes));
}

vly_status vly_d3d_read(vly_device *base, vly_object *object, void *out) {
    return transfer_all(vly_d3d_device_of(base), (transfer){object, .out = out});
}

vly_status vly_d3d_read_range(vly_d3d_device *device, vly_view range, void *out) {
    return transfer_buffer(device, &(transfer){range.object, .out = out}, range.offset_bytes,
                           range.size_bytes);
}

vly_status vly_d3d_copy_range(vly_device *base, vly_view from, vly_view to) {
    vly_d3d_device *device = vly_d3d_device_of(base);
    VLY_TRY(end_earlier_copies(device, to.object));
    VLY_TRY(vly_d3d_want(device, from.object, D3D12_RESOURCE_STATE_COPY_SOURCE));
    VLY_TRY(vly_d3d_want(device, to.object, D3D12_RESOURCE_STATE_COPY_DEST));
    VLY_TRY(vly_d3d_begin(device));
    ID3D12GraphicsCommandList_CopyBufferRegion(device->commands, to.object->resource, to.offset_bytes,
                                               from.object->resource, from.offset_bytes, from.size_bytes);
    return VLY_OK;
}

vly_status vly_d3d_copy(vly_device *base, vly_object *from, vly_object *to) {
    return vly_d3d_copy_range(base, (vly_view){from, 0, from->padded_bytes}, (vly_view){to});
}
