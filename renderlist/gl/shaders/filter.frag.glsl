in vec2 rl_uv;
#if RL_MESH
in vec4 rl_color;
#endif
out vec4 rl_result;
uniform sampler2D source0, source1, source2, source3;

vec4 fragment(vec2 uv);

void main() {
#if RL_MESH
    rl_result = fragment(rl_uv) * rl_color;
#else
    rl_result = fragment(rl_uv);
#endif
}
