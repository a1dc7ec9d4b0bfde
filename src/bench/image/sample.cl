// Each work-item sums filtered samples over a patch of a small image, a row of RUN in each trip. Every
// sample falls between four pixels.
kernel void sample(global float *out, read_only image2d_t image, uint seed, uint iterations) {
    const sampler_t filtered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    const uint place = ((uint)get_global_id(0) + seed) % (SIDE * SIDE);
    const float2 corner = (float2)(place % SIDE + 0.75f, place / SIDE + 1.25f);
    float4 sum = 0;
#pragma unroll 1
    for (uint trip = 0; trip < iterations; trip++) {
#pragma unroll
        for (int i = 0; i < RUN; i++)
            sum += read_imagef(image, filtered, corner + (float2)(i, trip));
    }
    out[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}
