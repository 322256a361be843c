// The pointer's type is right only if ELEMENT is float.
kernel void scale(global float* values) {
  global ELEMENT* own = values + get_global_id(0);
  *own *= FACTOR;
}
