// The least that a launch can do and still prove that it ran.
kernel void stamp(global uint *out, uint slot, uint value) {
    out[slot] = value;
}
