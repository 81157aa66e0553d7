// Makes one camera's pieces, records and indirect commands from the table of entries that stand still.
// It does in doubles what plan/items.py and plan/records.py do, so that the entry shader gets the same numbers.
layout(local_size_x = RL_GROUP_SIZE) in;

struct Entry {
    dvec4 box;  // anchor space
    vec4 tex_coords;
    uint color;
    int anchor, group, spare;
};
struct Anchor {
    dvec2 scale, offset;
    dvec4 crop;
};
struct Group {
    int command, piece, record, spare;
    ivec4 picture;
};

layout(std430, binding = 0) readonly buffer Entries { Entry entries[]; };
layout(std430, binding = 1) readonly buffer Positions { int positions[]; };
layout(std430, binding = 2) readonly buffer Anchors { Anchor anchors[]; };
layout(std430, binding = 3) readonly buffer Groups { Group groups[]; };
layout(std430, binding = 4) readonly buffer Places { int places[]; };
layout(std430, binding = 5) buffer Commands { uint commands[]; };
layout(rgba32f, binding = 0) writeonly uniform image2D rl_output;

uniform ivec2 rl_counts;  // of entries, and of places
uniform ivec2 rl_nearest_origin;

void store(int pointer, vec4 value) {
    imageStore(rl_output, ivec2(pointer % RL_STREAM_WIDTH, pointer / RL_STREAM_WIDTH), value);
}

// How many dynamic items are painted before the entry at this position.
int dynamic_before(int position) {
    int low = 0, high = rl_counts.y;
    while (low < high) {
        int middle = (low + high) / 2;
        if (places[middle] <= position) low = middle + 1;
        else high = middle;
    }
    return low;
}

void main() {
    int slot = int(gl_GlobalInvocationID.x);
    if (slot >= rl_counts.x) return;
    int number = entries[slot].group, position = positions[slot];
    if (number < 0 || position < 0) return;

    Anchor anchor = anchors[entries[slot].anchor];
    dvec4 ends = entries[slot].box * anchor.scale.xyxy + anchor.offset.xyxy;
    dvec4 outer = ceil(dvec4(min(ends.xy, ends.zw), max(ends.xy, ends.zw)) - RL_TIE);
    vec4 visible = vec4(max(outer.xy, anchor.crop.xy), min(outer.zw, anchor.crop.zw));
    if (visible.x >= visible.z || visible.y >= visible.w) return;

    Group group = groups[number];
    if (group.command < 0) return;
    int index = int(atomicAdd(commands[5 * group.command], 6u)) / 6;
    int piece = (group.piece + index) * RL_PIECE_SIZE, record = group.record + index * (number == 0 ? 1 : 4);
    float depth = 1.0 - float(position + dynamic_before(position) + 1) * RL_RANK_STEP;
    store(piece, visible);
    store(piece + 1, vec4(record, depth, 0.0, 1.0));
    uvec4 bytes = (uvec4(entries[slot].color) >> uvec4(0, 8, 16, 24)) & 255u;
    store(record, vec4(bytes) * (1.0 / 255.0));
    if (number == 0) return;

    vec4 uv = entries[slot].tex_coords;
    if (anchor.scale.x < 0.0) uv.xz = uv.zx;
    if (anchor.scale.y < 0.0) uv.yw = uv.wy;
    dvec2 origin = max(outer.xy, dvec2(rl_nearest_origin));
    dvec2 uv_step = dvec2(uv.zw - uv.xy) / (outer.zw - outer.xy);
    store(record + 1, vec4(origin, RL_TEXTURE_FLAGS, 0.0));
    store(record + 2, vec4(dvec2(uv.xy) + (origin - outer.xy) * uv_step, uv_step));
    store(record + 3, vec4(0.0, 0.0, group.picture.xy));
}
