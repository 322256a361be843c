#ifndef RADIUS
#define RADIUS 1
#endif

__kernel void blur(__global float *out, __global const float *in, int count) {
  const int i = (int)get_global_id(0);
  if (i >= count) return;
  float sum = 0.0f;
  for (int step = -RADIUS; step <= RADIUS; ++step) sum += in[clamp(i + step, 0, count - 1)];
  out[i] = sum / (float)(2 * RADIUS + 1);
}
