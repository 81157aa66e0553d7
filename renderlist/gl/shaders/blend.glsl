// The W3C's separable blend functions that GL lacks, on straight colours: b is behind, and s the source.
uniform sampler2D rl_behind;

// Dividing by this in place of zero gives the limits that the W3C asks for, for any 8-bit colour.
const float RL_TINY = 1e-4;

vec3 rl_darken(vec3 b, vec3 s) { return min(b, s); }
vec3 rl_lighten(vec3 b, vec3 s) { return max(b, s); }
vec3 rl_difference(vec3 b, vec3 s) { return abs(b - s); }
vec3 rl_color_dodge(vec3 b, vec3 s) { return min(b / max(1.0 - s, RL_TINY), 1.0); }
vec3 rl_color_burn(vec3 b, vec3 s) { return 1.0 - rl_color_dodge(1.0 - b, 1.0 - s); }
vec3 rl_hard_light(vec3 b, vec3 s) { return mix(2.0 * b * s, 1.0 - 2.0 * (1.0 - b) * (1.0 - s), step(0.5, s)); }
vec3 rl_overlay(vec3 b, vec3 s) { return rl_hard_light(s, b); }

vec3 rl_soft_light(vec3 b, vec3 s) {
    vec3 lit = mix(((16.0 * b - 12.0) * b + 4.0) * b, sqrt(b), step(0.25, b));
    return b + (2.0 * s - 1.0) * mix(b * (1.0 - b), lit - b, step(0.5, s));
}

vec3 rl_straight(vec4 color) { return clamp(color.rgb / max(color.a, 1e-6), 0.0, 1.0); }

// The colour that gives the blend when it is laid over the target in the usual way.
vec3 rl_blended(vec4 source) {
    vec4 behind = texelFetch(rl_behind, ivec2(gl_FragCoord.xy), 0);
    return mix(source.rgb, RL_BLEND(rl_straight(behind), rl_straight(source)) * source.a, behind.a);
}
