// A video frame's planes as premultiplied RGBA. `resources/planes.py` explains the uniforms.
uniform vec4 colors[3];
uniform vec4 turn, chroma;

vec4 fragment(vec2 uv) {
    uv = vec2(dot(turn.xy, uv - 0.5), dot(turn.zw, uv - 0.5)) + 0.5;
    vec2 st = uv * chroma.xy + chroma.zw;
    vec4 stored = vec4(texture(source0, uv).r, texture(source1, st).r, texture(source2, st).r, 1.0);
    vec4 color = vec4(dot(colors[0], stored), dot(colors[1], stored), dot(colors[2], stored), 1.0);
#if RL_ALPHA
    return clamp(color, 0.0, 1.0) * texture(source3, uv).r;
#else
    return color;
#endif
}
