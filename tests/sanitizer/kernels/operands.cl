#include "kit.h"

KERNEL(division) {
  out[GID] = 12 / (in[GID] - 3);
  //! division-by-zero: work-item 3 divides an integer by zero
  out[GID] = ((uint4)(12) % (uint4)(1, 1, GID, 1)).x;
  //! division-by-zero
  out[GID] = (INT_MIN + in[0]) / (in[0] - 1);
  out[GID] = isinf(1.0f / in[0]);
}

KERNEL(twenty_four_bits) {
  out[GID] = mul24(-(1 << 23), GID) + mad24((1u << 24) - 1, (uint)GID, 1u << 30);
  out[GID] = mul24((1 << 23) - 2 + GID, 1);
  //! mul24-range: work-item 2 gives mul24 or mad24 the operand 8388608, which needs more than 24 bits
  out[GID] = mad24((uint2)(1), (uint2)(1, GID << 20), (uint2)(0)).x;
  //! mul24-range
}

KERNEL(conversions) {
  out[GID] = (uint)(1.5f - GID);
  //! float-to-int-range: work-item 3 converts -1.5 to an integer type that cannot hold it
  out[GID] = convert_uchar2_rte((float2)(0, 250.5f + GID)).x;
  //! float-to-int-range: work-item 5 converts 255.5 to an integer type that cannot hold it
  out[GID] = (int)(NAN + GID);
  //! float-to-int-range
  out[GID] = convert_uchar_sat(1000.0f * GID) + (int)(-0x1p31f + in[0]) + (long)(-0x1p63 + in[0]);
}
