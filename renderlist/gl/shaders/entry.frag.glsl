layout(location = 0) out vec4 rl_result;
#if RL_OUTPUTS
layout(location = 1) out vec4 rl_outputs[RL_OUTPUTS];
#endif
#if RL_OUTPUTS || RL_FRAGMENT
// For the further attachments of a render target. A negative alpha says that the program left one alone.
vec4 output1 = vec4(-1.0), output2 = vec4(-1.0), output3 = vec4(-1.0);
#endif
#if RL_TINT
uniform vec4 rl_tint;
#endif

uniform sampler2D rl_image, rl_mask;

#if RL_LAYERS || RL_FRAGMENT
uniform sampler2D layer0, layer1, layer2, layer3;
uniform vec2 rl_layer_maps[12];

vec2 rl_layer_uv(int layer, vec2 uv, bool radial) {
    uv = rl_layer_maps[3 * layer] * uv.x + rl_layer_maps[3 * layer + 1] * uv.y + rl_layer_maps[3 * layer + 2];
    return radial ? vec2(length(uv), 0.5) : uv;
}
#endif
#if RL_FRAGMENT
vec4 fragment(vec4 color, vec2 uv);
#endif

#define RL_IS(flag) ((flags & flag) != 0)

#if RL_HAS_TEXTURED
// Texel positions are rounded to 256ths before the slot is added, so a picture looks the same wherever it lies.
vec4 rl_sample(vec2 uv, int flags) {
#if RL_HAS_ODD_SAMPLING
    if (RL_IS(RL_RADIAL)) uv = vec2(length(uv), 0.5);
#endif
    vec2 texel = floor(uv * rl_slot.zw * 256.0 + 0.53) / 256.0;
    vec2 clamped = clamp(texel, vec2(0.5), rl_slot.zw - 0.5);
#if RL_HAS_ODD_SAMPLING
    if (RL_IS(RL_UNCLAMPED)) clamped = texel;
    if (RL_IS(RL_NEAREST)) clamped = floor(clamped) + 0.5;
#endif
#if RL_HAS_FILTERED
    return textureLod(rl_image, (clamped + rl_slot.xy) * rl_texel, 0.0);
#else
    return texelFetch(rl_image, ivec2(clamped + rl_slot.xy), 0);
#endif
}
#endif

#if RL_HAS_SOFT
float rl_shape_coverage(RlLocal at, vec4 edges, vec4 radii) {
#if RL_HAS_BLUR
    if (rl_border_blur.y > 0.0) {
        // A blur narrower than a pixel still needs an antialiased edge.
        return rl_blurred_coverage(at.point, edges, radii, max(rl_border_blur.y, 0.3 * length(at.dx)));
    }
#endif
    return rl_box_coverage(at, edges, radii);
}
#endif

void main() {
    vec4 color = rl_color;
    float coverage = 1.0;
#if RL_HAS_FLAGS
    int flags = rl_flags;
#if !RL_MESH
    vec2 pixel = floor(rl_pixel) + 0.5;
#endif
#endif
#if RL_MESH
    color *= rl_vertex_color;
#elif RL_HAS_LOCAL
    RlLocal at = rl_to_local(pixel, rl_row_x, rl_row_y, rl_row_w);
#endif

#if RL_HAS_FRAMED && !RL_MESH
    vec2 framed_uv = rl_framed_uv;
#if RL_HAS_SKEWED
    // The corners of a turned picture's quad lie beyond its frame.
    framed_uv = clamp(framed_uv, rl_frame.xy, rl_frame.zw);
#endif
    if (RL_IS(RL_FRAMED)) color *= textureLod(rl_image, framed_uv, 0.0);
#endif
#if RL_HAS_UV
#if RL_MESH
    vec2 uv = rl_vertex_uv, point = uv;
#else
    vec2 uv = rl_uv_steps.xy + pixel * rl_uv_steps.zw;
#if RL_HAS_SKEWED
    uv += pixel.yx * rl_uv_skew;
#endif
#if RL_HAS_MAPPED
    vec2 point = at.point;
#endif
#endif
#if RL_HAS_MAPPED
    if (RL_IS(RL_MAPPED)) uv = rl_uv_axes.xy * point.x + rl_uv_axes.zw * point.y + rl_uv_offset;
#endif
#if RL_HAS_TEXTURED
    if (RL_IS(RL_TEXTURED)) color *= rl_sample(uv, flags);
#if RL_HAS_STRETCHED
    // As if the picture had a transparent frame.
    vec2 fade = clamp(min(uv, 1.0 - uv) * rl_slot.zw + 0.5, 0.0, 1.0);
    if (RL_IS(RL_STRETCHED)) color *= fade.x * fade.y;
#endif
#endif
#if RL_LAYERS
    vec4 texel;
    RL_COMBINE
#endif
#if RL_FRAGMENT
    color = fragment(color, uv);
#endif
#endif

#if RL_HAS_SOFT && !RL_MESH
    if (RL_IS(RL_SOFT)) {
        coverage = rl_shape_coverage(at, rl_edges, rl_radii);
#if RL_HAS_BORDER
        float border = rl_border_blur.x;
        vec4 hole = rl_edges + vec4(border, border, -border, -border);
        if (border > 0.0 && hole.x < hole.z && hole.y < hole.w) {
            coverage = max(coverage - rl_shape_coverage(at, hole, max(rl_radii - border, 0.0)), 0.0);
        }
#endif
        if (!rl_in_front(at)) coverage = 0.0;
    }
#endif
#if RL_HAS_CELLS
    if (RL_IS(RL_CELLS)) coverage = rl_path_coverage(rl_cell, RL_IS(RL_EVEN_ODD));
#endif
#if RL_HAS_STRIPS
    if (RL_IS(RL_STRIPS)) coverage = rl_strip_coverage(rl_cell);
#endif
#if RL_HAS_CLIPPED
    if (RL_IS(RL_CLIPPED)) {
        coverage = min(coverage, rl_clip_coverage(int(rl_clip_distance.x), RL_IS(RL_ONE_CLIP) ? 1 : RL_MAX_SHADER_CLIPS));
    }
#endif
#if RL_HAS_MASKED
    coverage = min(coverage, texelFetch(rl_mask, ivec2(gl_FragCoord.xy), 0).r);
#endif
#if RL_HAS_SOFT || RL_HAS_CELLS || RL_HAS_STRIPS || RL_HAS_CLIPPED || RL_HAS_MASKED
    coverage = rl_quantize(coverage);
    // Beyond the horizon, the colour may not be a number.
    if (coverage == 0.0) color = vec4(0.0);
#endif
    rl_result = color * (rl_opacity * coverage);
#ifdef RL_BLEND
    rl_result.rgb = rl_blended(rl_result);
#endif
#if RL_OUTPUTS
    // An output that the program did not set becomes black, so that an opaque entry covers on every attachment.
#define RL_OUTPUT(value) (value.a < 0.0 || coverage == 0.0 ? vec4(0.0, 0.0, 0.0, rl_result.a) : value * (rl_opacity * coverage))
    rl_outputs[0] = RL_OUTPUT(output1);
#if RL_OUTPUTS > 1
    rl_outputs[1] = RL_OUTPUT(output2);
#endif
#if RL_OUTPUTS > 2
    rl_outputs[2] = RL_OUTPUT(output3);
#endif
#endif

#if RL_USER_DEPTH
    // What is less than half there must not hide what is drawn later.
    if (coverage < 0.5 || rl_result.a <= 0.0) discard;
#if RL_MESH
    float w = 1.0 / gl_FragCoord.w;
#else
    float w = rl_clip_distance.y / at.nearness;
#endif
    // Rounded, so that a mesh and a quad in one plane tie, and paint order decides.
    gl_FragDepth = floor(w / (w + 1.0) * 1048576.0 + 0.37) / 1048576.0;
#elif RL_MESH
    // Interpolated depth would drift under perspective.
    gl_FragDepth = rl_depth;
#endif

#if RL_TINT == RL_TINT_OVERDRAW
    rl_result = rl_tint;
#elif RL_TINT == RL_TINT_BATCHES
    rl_result = rl_tint * rl_result.a;
#elif RL_TINT == RL_TINT_DEPTH
#if RL_MESH
    float depth = rl_depth;
#else
    float depth = gl_FragCoord.z;
#endif
    rl_result = vec4(vec3(0.2 + 0.8 * (1.0 - depth) * rl_tint.x), 1.0);
#endif
}
