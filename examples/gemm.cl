typedef union { __global float *f; __global float8 *f8v; } Pointer;
__kernel void scale(__global float8 *c, float alpha) {
  Pointer u;
  u.f = c;
  u.f8v[get_global_id(0)] *= alpha;
}
