__kernel void bytes(__global uchar *data) { data[get_global_id(0)] += 1; }

__kernel void words(__global uint *data) { data[get_global_id(0)] += 1; }
