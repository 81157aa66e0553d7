// How much of a pixel a shape covers, from 0 to 1.

// A pixel in a shape's space: where it is, and how the local x and y change from one pixel to the next.
struct RlLocal {
    vec2 point;
    vec2 dx, dy;
    vec2 tilt;       // how those change in turn, for each unit of x or y; zero without perspective
    float nearness;  // 1 / w
};

RlLocal rl_to_local(vec2 pixel, vec3 row_x, vec3 row_y, vec3 row_w) {
    vec3 from = vec3(pixel, 1.0);
    float nearness = dot(row_w, from);
    float w = 1.0 / max(nearness, 1e-20);
    vec2 point = vec2(dot(row_x, from), dot(row_y, from)) * w;
    vec2 tilt = row_w.xy * w;
    return RlLocal(point, row_x.xy * w - point.x * tilt, row_y.xy * w - point.y * tilt, tilt, nearness);
}

bool rl_in_front(RlLocal at) {
    return at.nearness > 1e-12 && at.nearness < 1.0 / RL_NEAR;
}

float rl_radius_near(vec2 point, vec4 edges, vec4 radii) {
    vec2 past = 2.0 * point - edges.xy - edges.zw;
    vec2 pair = past.y < 0.0 ? radii.xy : radii.wz;
    return past.x < 0.0 ? pair.x : pair.y;
}

// The coverage of the two half planes whose edges lie `depth` away along x and y.
vec2 rl_inside(vec2 depth, RlLocal at, float side) {
    vec2 x = at.dx + side * depth.x * at.tilt, y = at.dy + side * depth.y * at.tilt;
    return clamp(depth * inversesqrt(max(vec2(dot(x, x), dot(y, y)), 1e-30)) + 0.5, 0.0, 1.0);
}

float rl_box_coverage(RlLocal at, vec4 edges, vec4 radii) {
    vec2 low = at.point - edges.xy, high = edges.zw - at.point;
    // Adding the two sides makes a box thinner than a pixel fade instead of flicker.
    vec2 across = max(rl_inside(low, at, 1.0) + rl_inside(high, at, -1.0) - 1.0, 0.0);
    float coverage = across.x * across.y;

    float radius = rl_radius_near(at.point, edges, radii);
    vec2 corner = radius - min(low, high);
    vec2 outward = corner * sign(low - high);
    float reach = length(corner);
    float inside = (radius - reach) * reach / max(length(outward.x * at.dx + outward.y * at.dy), 1e-20);
    bool rounded = radius > 0.0 && min(corner.x, corner.y) > 0.0;
    return rounded ? min(coverage, clamp(inside + 0.5, 0.0, 1.0)) : coverage;
}

#if RL_HAS_BLUR
// The share of a unit Gaussian below x, within 0.0002; exactly 0 and 1 from three deviations on.
vec2 rl_normal_cdf(vec2 x) {
    x = clamp(x, -3.0, 3.0);
    return clamp((1.0 / (1.0 + exp(-x * (1.5976 + 0.070566 * x * x))) - 0.5) * 1.0025 + 0.5, 0.0, 1.0);
}

// A blurred rounded box is the blurred square box, less its corners, which are summed in strips.
float rl_blurred_coverage(vec2 point, vec4 edges, vec4 radii, float deviation) {
    vec2 across = rl_normal_cdf((point - edges.xy) / deviation) - rl_normal_cdf((point - edges.zw) / deviation);
    float coverage = across.x * across.y;
    vec4 from_edges = vec4(point - edges.xy, edges.zw - point), xs = from_edges.xzzx, ys = from_edges.yyww;
    vec4 firsts = clamp(ys - 3.0 * deviation, vec4(0.0), radii), lasts = clamp(ys + 3.0 * deviation, vec4(0.0), radii);
    vec4 near = vec4(greaterThan(lasts, firsts)) * vec4(lessThanEqual(xs, radii + 3.0 * deviation));
    int corners = int(dot(near, vec4(1.0, 2.0, 4.0, 8.0)));
    if (corners == 0) return max(coverage, 0.0);
    // llvmpipe runs both sides of a branch, but does leave a loop. So this visits only the corners that are near.
    do {
        int lowest = corners & -corners;
        vec4 is = vec4(equal(ivec4(lowest), ivec4(1, 2, 4, 8)));
        vec2 inward = vec2(dot(xs, is), dot(ys, is));
        float radius = dot(radii, is), first = dot(firsts, is), height = (dot(lasts, is) - first) / 6.0;
        for (int strip = 0; strip < 6; strip++) {
            float top = first + height * float(strip), rise = radius - top - 0.5 * height;
            float missing = radius - sqrt(max(radius * radius - rise * rise, 0.0));
            vec2 share = rl_normal_cdf((vec2(missing, top + height) - inward) / deviation)
                       - rl_normal_cdf((vec2(0.0, top) - inward) / deviation);
            coverage -= share.x * share.y;
        }
        corners -= lowest;
    } while (corners != 0);
    return max(coverage, 0.0);
}
#endif

#if RL_HAS_CELLS
// Each edge adds the signed area to its right, within this pixel.
float rl_path_coverage(int cell, bool even_odd) {
    vec4 head = rl_fetch(cell);
    vec2 pixel = floor(gl_FragCoord.xy) - head.xy;
    int row = int(pixel.y) & 15;
    float winding = dot(rl_fetch(cell + 1 + (row >> 2)), vec4(equal(ivec4(row & 3), ivec4(0, 1, 2, 3))));
    for (int index = 0; index < int(head.w); index++) {
        vec4 edge = rl_fetch(int(head.z) + index) - pixel.xyxy;
        vec2 y = clamp(edge.yw, 0.0, 1.0);
        float rise = edge.w - edge.y;
        vec2 x = edge.x + (edge.z - edge.x) * clamp((y - edge.y) / (rise == 0.0 ? 1.0 : rise), 0.0, 1.0);
        float low = min(x.x, x.y), high = max(x.x, x.y);
        vec2 cut = clamp(vec2(low, high), 0.0, 1.0);
        float to_left = (cut.y - cut.x) * (cut.x + cut.y) * 0.5 + max(high - max(low, 1.0), 0.0);
        winding += (y.y - y.x) * (1.0 - (high - low > 1e-5 ? to_left / (high - low) : cut.x));
    }
    return even_odd ? 1.0 - abs(1.0 - mod(abs(winding), 2.0)) : min(abs(winding), 1.0);
}
#endif

#if RL_HAS_STRIPS
float rl_strip_coverage(int strip) {
    vec2 pixel = floor(gl_FragCoord.xy);
    int column = strip + (int(pixel.x) & 3);
    vec4 top = clamp(rl_fetch(column) - pixel.y, 0.0, 1.0), bottom = clamp(rl_fetch(column + 4) - pixel.y, 0.0, 1.0);
    return dot(max(bottom - top, 0.0), vec4(0.25));
}
#endif

#if RL_HAS_CLIPPED
float rl_clip_coverage(int clip, int most) {
    float coverage = 1.0;
    for (int count = 0; count < most && clip != 0; count++) {
        vec4 x = rl_fetch(clip), y = rl_fetch(clip + 1), w = rl_fetch(clip + 2);
        RlLocal at = rl_to_local(gl_FragCoord.xy - vec2(x.w, y.w), x.xyz, y.xyz, w.xyz);
        coverage = min(coverage, rl_in_front(at) ? rl_box_coverage(at, rl_fetch(clip + 3), rl_fetch(clip + 4)) : 0.0);
        clip = int(w.w);
    }
    return coverage;
}
#endif

// Coverage in whole 255ths is the same from the shader as from a mask. The bias keeps one half off the tie.
float rl_quantize(float coverage) {
    return floor(coverage * 255.0 + 0.51) / 255.0;
}
