out vec2 rl_uv;

#if RL_MESH
layout(location = 0) in vec3 rl_position_in;
layout(location = 1) in vec2 rl_uv_in;
layout(location = 2) in vec4 rl_color_in;
uniform vec2 rl_target;  // 2 / its size
out vec4 rl_color;

void main() {
    float w = rl_position_in.z == 0.0 ? 1.0 : rl_position_in.z;
    gl_Position = vec4(rl_position_in.xy * rl_target - w, 0.0, w);
    rl_uv = rl_uv_in;
    rl_color = rl_color_in;
}
#else
void main() {
    rl_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(rl_uv * 2.0 - 1.0, 0.0, 1.0);
}
#endif
