__kernel void bytes(__global uchar *data) { data[get_global_id(0)] += 1; }

__kernel void words(__global uint *data) { data[get_global_id(0)] += 1; }

// The most history that the sanitizer keeps: a writer and a later reader for every byte.
__kernel void reread(__global uchar *data) {
  data[get_global_id(0)] += 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  __local uchar copy[64];
  copy[get_local_id(0)] = data[get_global_id(0) ^ 1];
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (copy[get_local_id(0)] == 0) data[get_global_id(0)] = 1;
}
