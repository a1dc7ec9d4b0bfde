// Vectors of WIDTH lanes, where a WIDTH of 1 means the scalar type.

// Clang warns of each vector that is wider than the CPU's registers, and PoCL prints the count.
#if defined(__clang_major__) && __clang_major__ >= 11
#pragma clang diagnostic ignored "-Wpsabi"
#endif

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#if WIDTH == 1
#define VECTOR(type) type
#define load_lanes(pointer) (*(pointer))
#define store_lanes(value, pointer) (*(pointer) = (value))
#else
#define VECTOR(type) PASTE(type, WIDTH)
#define load_lanes(pointer) PASTE(vload, WIDTH)(0, pointer)
#define store_lanes(value, pointer) PASTE(vstore, WIDTH)(value, 0, pointer)
#endif

#define CONVERT(type, value) PASTE(convert_, VECTOR(type))(value)
#define REINTERPRET(type, value) PASTE(as_, VECTOR(type))(value)

typedef VECTOR(uint) Words;

// Horner's rule over the lanes: with a weight of 1, their sum.
static inline uint fold_lanes(Words words, uint weight) {
    uint lanes[WIDTH];
    store_lanes(words, lanes);
    uint total = lanes[0];
#pragma unroll
    for (int lane = 1; lane < WIDTH; lane++)
        total = total * weight + lanes[lane];
    return total;
}
