#include "kit.h"

typedef struct {
  char tag;
  float3 position;
  __constant int *numbers;
} Entry;

__constant int primes[] = {2, 3, 5, 7};
__constant Entry entries[2] = {{1, (float3)(1, 2, 3), primes + 1}, {2, (float3)(4), 0}};

KERNEL(constants_hold_structs_and_pointers) {
  CHECK(entries[in[0]].position.z == 3 && entries[in[0]].numbers[2] == 7 && entries[in[1]].numbers == 0);
}

typedef struct {
  int values[5];
} Five;

Five doubled(Five five) {
  for (int i = 0; i < 5; ++i) five.values[i] *= 2;
  return five;
}

inline int plain_inline(int x) { return x + 1; }

// A name of the host's C library.
double strlen(double x) { return x; }

KERNEL(calls) {
  const Five five = {{1, 2, 3, 4, GID}};
  CHECK(doubled(five).values[4] == 2 * GID && five.values[4] == GID);
  CHECK(plain_inline(1) == 2 && strlen(2) == 2);
}

__kernel void callee(__global int *in, __global int *out) { out[GID] = in[GID] + 1; }

KERNEL(a_kernel_calls_another) {
  callee(in, out);
  CHECK(out[GID] == GID + 1);
}

KERNEL(unions_and_jumps) {
  union {
    float4 vector;
    float lanes[4];
  } both;
  both.vector = (float4)(1, 2, 3, 4);
  int turns = 0;
again:
  switch (turns++) {
    case 0: {
      const int skipped = 1;
      if (skipped) goto again;
    }
    case 1:
      both.lanes[GID % 4] = 0;
      break;
    default:
      turns = 9;
  }
  CHECK(turns == 2 && dot(both.vector, (float4)(1)) == 9 - GID % 4);
}

KERNEL(dimensions_that_the_launch_lacks) {
  CHECK(get_work_dim() == 1 && get_global_size(1) == 1 && get_local_id(7) == 0 && get_num_groups(0) == 2);
}
