// The arithmetic that both forms of the FFT share. With a WIDTH above 1, a number is that many side by side.
#include "bench/app/app.cl"

#define LENGTH (PASSES == 2 ? RADIX * RADIX : RADIX * RADIX * RADIX)
#define LANES (LENGTH / RADIX)

#if WIDTH == 1
typedef float2 Complex;
#define complex_of(real, imaginary) (float2)(real, imaginary)
#define plus(a, b) ((a) + (b))
#define minus(a, b) ((a) - (b))
#else
#include "ocl/vector.cl"
typedef VECTOR(float) Floats;
typedef struct {
    Floats x, y;
} Complex;

INLINE Complex complex_of(Floats real, Floats imaginary) {
    const Complex z = {real, imaginary};
    return z;
}
#define plus(a, b) complex_of((a).x + (b).x, (a).y + (b).y)
#define minus(a, b) complex_of((a).x - (b).x, (a).y - (b).y)
#endif

INLINE Complex times(Complex a, Complex b) {
    return complex_of(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Of 0 to 8 thirty-seconds of a turn; with a constant argument it folds away.
INLINE float cosine(int part) {
    const float values[] = {1.0f,        0.98078528f, 0.92387953f, 0.83146961f, 0.70710678f,
                            0.55557023f, 0.38268343f, 0.19509032f, 0.0f};
    return values[part];
}

INLINE Complex turned(Complex z, int thirty_seconds) {
    const int part = thirty_seconds % 8;
    z = thirty_seconds >= 8 ? complex_of(z.y, -z.x) : z;
    return part == 0 ? z : times(z, complex_of(cosine(part), -cosine(8 - part)));
}

INLINE int reversed(int r) {
    return ((r & 1) << 4 | (r & 2) << 2 | (r & 4) | (r & 8) >> 2 | (r & 16) >> 4) / (32 / RADIX);
}
