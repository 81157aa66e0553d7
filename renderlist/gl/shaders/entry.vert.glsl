uniform vec2 rl_target;  // 2 / its size
uniform int rl_pieces;   // the first piece; for a mesh, its only one

// The prepass and the equal test must agree on every pixel.
invariant gl_Position;

#if RL_MESH
layout(location = 0) in vec3 rl_position_in;
layout(location = 1) in vec2 rl_uv_in;
layout(location = 2) in vec4 rl_color_in;
uniform vec4 rl_rows[3];
#endif
#if RL_VERTEX
vec3 vertex(vec3 position);
#endif

void main() {
#if RL_MESH
    vec4 piece = rl_fetch(rl_pieces + 1);
    vec4 local = vec4(rl_position_in, 1.0);
#if RL_VERTEX
    local.xyz = vertex(local.xyz);
#endif
    float w = dot(rl_rows[2], local);
    // This z only clips at the near distance; the fragment shader writes the depth.
    gl_Position = vec4(vec2(dot(rl_rows[0], local), dot(rl_rows[1], local)) * rl_target - w, -RL_NEAR, w);
    rl_depth = piece.y;
    rl_vertex_uv = rl_uv_in;
    rl_vertex_color = rl_color_in;
#else
    int pointer = rl_pieces + (gl_VertexID >> 2) * RL_PIECE_SIZE;
    vec4 box = rl_fetch(pointer);
    vec4 piece = rl_fetch(pointer + 1);
    vec2 corner = vec2((gl_VertexID & 1) == 0 ? box.x : box.z, (gl_VertexID & 2) == 0 ? box.y : box.w);
    gl_Position = vec4(corner * rl_target - 1.0, piece.y * 2.0 - 1.0, 1.0);
#endif

    int record = int(piece.x);
    rl_color = rl_fetch(record);
#if RL_OWN_COLOR
    rl_opacity = piece.w;
#else
    rl_color *= piece.w;
#endif
#if RL_HAS_FLAGS
    vec4 head = rl_fetch(record + 1);
    rl_flags = int(head.z);
#if !RL_MESH
    rl_pixel = corner - head.xy;
#endif
    int shape = int(head.w);
#endif
#if RL_HAS_UV
    rl_uv_steps = rl_fetch(record + 2);
#endif
#if RL_HAS_TEXTURED
    rl_slot = rl_fetch(record + 3);
#endif
#if RL_HAS_CLIPPED || RL_USER_DEPTH
    rl_clip_distance = rl_fetch(record + 4).xy;
#endif
#if RL_HAS_LOCAL
    rl_row_x = rl_fetch(shape).xyz;
    rl_row_y = rl_fetch(shape + 1).xyz;
    rl_row_w = rl_fetch(shape + 2).xyz;
    vec4 last = rl_fetch(shape + 6);
#endif
#if RL_HAS_SOFT
    rl_edges = rl_fetch(shape + 3);
    rl_radii = rl_fetch(shape + 4);
    rl_border_blur = last.zw;
#endif
#if RL_HAS_MAPPED
    rl_uv_axes = rl_fetch(shape + 5);
    rl_uv_offset = last.xy;
#endif
#if RL_HAS_FRAMED && !RL_MESH
    vec4 steps = rl_fetch(record + 2), slot = rl_fetch(record + 3);
    vec2 uv = steps.xy + rl_pixel * steps.zw;
#if RL_HAS_SKEWED
    uv += rl_pixel.yx * rl_fetch(record + 4).zw;
    rl_frame = (slot.xyxy + vec4(-0.5, -0.5, slot.zw + 0.5)) * rl_texel.xyxy;
#endif
    rl_framed_uv = (uv * slot.zw + slot.xy) * rl_texel;
#endif
#if RL_HAS_SKEWED && RL_HAS_UV
    rl_uv_skew = rl_fetch(record + 4).zw;
#endif
#if RL_HAS_CELLS || RL_HAS_STRIPS
    rl_cell = int(piece.z);
#endif
}
