// clport check --target intel-gen9
void wait_for_all(void) { barrier(CLK_LOCAL_MEM_FENCE); }
__kernel void branch(__global int *a) {
  int twice = get_local_id(0) * 2;
  if (twice < 8) barrier(CLK_LOCAL_MEM_FENCE); // warning: only some work-items reach this barrier
}
__kernel void helper(__global int *a) {
  if (a[get_global_id(0)]) wait_for_all(); // warning
}
__kernel void ragged(__global int *a, int n) {
  for (int i = get_local_id(0); i < n; i += get_local_size(0)) barrier(CLK_LOCAL_MEM_FENCE); // warning
}
__kernel void leaves(__global int *a) {
  int v = a[get_global_id(0)];
  for (int stage = 0; stage < 4; ++stage) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (v < stage) break; // warning: only some work-items leave here, and they miss a barrier
  }
}
__kernel void reduction(__global int *a, __local int *s, int n) {
  __local int shared;
  int l = get_local_id(0), i;
  if (get_group_id(0) >= n) return;
  for (i = l; i < n; i += 64) if (a[i]) break;
  if (l == 0) shared = a[l];
  for (i = 32; i > 0; i >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < i) s[l] += s[l + i];
  }
  if (shared || get_global_id(2) > 1) barrier(CLK_LOCAL_MEM_FENCE);
  for (i = l; i < 256; i += 64) barrier(CLK_LOCAL_MEM_FENCE);
  if (l > 0) return;
  a[0] = s[0];
}
