// Shared by both stages of the entry shader. plan/commands.py gives the layout of the stream.
#define RL_HAS_LOCAL (RL_HAS_SOFT != 0 || RL_HAS_MAPPED != 0 || RL_USER_DEPTH != 0)
#define RL_HAS_UV (RL_HAS_TEXTURED != 0 || RL_LAYERS != 0 || RL_FRAGMENT != 0)
#define RL_OWN_COLOR (RL_LAYERS != 0 || RL_FRAGMENT != 0)
#define RL_HAS_FLAGS (RL_HAS_LOCAL || RL_HAS_UV || RL_HAS_CLIPPED != 0 || RL_HAS_CELLS != 0 || RL_HAS_STRIPS != 0 || RL_HAS_FRAMED != 0)

uniform sampler2D rl_stream;
uniform vec2 rl_texel;  // 1 / the size of rl_image

vec4 rl_fetch(int pointer) {
    return texelFetch(rl_stream, ivec2(pointer & (RL_STREAM_WIDTH - 1), uint(pointer) / uint(RL_STREAM_WIDTH)), 0);
}

// Each variant passes only what it reads: software rasterisers pay for every varying.
flat RL_VARYING vec4 rl_color;
#if RL_OWN_COLOR
flat RL_VARYING float rl_opacity;
#else
const float rl_opacity = 1.0;  // it is in rl_color already
#endif
#if RL_HAS_FLAGS
flat RL_VARYING int rl_flags;
#if !RL_MESH
// From the record's origin. Rounded down, it is as exact as gl_FragCoord, which costs llvmpipe more.
noperspective RL_VARYING vec2 rl_pixel;
#endif
#endif
#if RL_HAS_UV
flat RL_VARYING vec4 rl_uv_steps;
#endif
#if RL_HAS_TEXTURED
flat RL_VARYING vec4 rl_slot;
#endif
#if RL_HAS_LOCAL
flat RL_VARYING vec3 rl_row_x, rl_row_y, rl_row_w;
#endif
#if RL_HAS_SOFT
flat RL_VARYING vec4 rl_edges, rl_radii;
flat RL_VARYING vec2 rl_border_blur;
#endif
#if RL_HAS_MAPPED
flat RL_VARYING vec4 rl_uv_axes;
flat RL_VARYING vec2 rl_uv_offset;
#endif
#if RL_HAS_CLIPPED || RL_USER_DEPTH
flat RL_VARYING vec2 rl_clip_distance;
#endif
#if RL_HAS_FRAMED && !RL_MESH
noperspective RL_VARYING vec2 rl_framed_uv;
#if RL_HAS_SKEWED
flat RL_VARYING vec4 rl_frame;
#endif
#endif
#if RL_HAS_SKEWED && RL_HAS_UV
flat RL_VARYING vec2 rl_uv_skew;
#endif
#if RL_HAS_CELLS || RL_HAS_STRIPS
flat RL_VARYING int rl_cell;
#endif
#if RL_MESH
flat RL_VARYING float rl_depth;
RL_VARYING vec2 rl_vertex_uv;
RL_VARYING vec4 rl_vertex_color;
#endif
