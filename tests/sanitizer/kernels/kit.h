#define KERNEL(name) __kernel void name(__global int *in, __global int *out)
#define GID ((int)get_global_id(0))
#define LID ((int)get_local_id(0))
#define CHECK(...) \
  if (!(__VA_ARGS__)) printf("line %d fails in work-item %d\n", __LINE__, GID)
