#include "tests/checker/checking.hpp"

namespace clport::test {
namespace {

// Of `p` in a kernel with this body.
Access access_with(std::string_view body) {
  const std::string source = fmt::format(R"cl(
typedef struct {{ int n; int list[2]; float4 v; }} Item;
int first(__global int *from) {{ return *from; }}
void clear(__global int *to) {{ *to = 0; }}
__global int *same(__global int *given) {{ return given; }}
__kernel void k(__global int *p, __global int *q) {{ {}; }})cl",
                                         body);
  return check(source, {"pocl"}).views.at(0).kernels.at(0).parameters.at(0).access;
}

TEST(PointerUses, APointerThatIsOnlyReadThroughIsReadOnly) {
  for (const char* body :
       {"q[0] = p[1] + *(p + 2) + first(p)", "p += 4; if (p) q[p[0]] = *p++",
        "q[0] = vload4(0, p).x",
        "__global Item *item = (__global Item *)&p[8]; q[0] = item->list[1] + item[1].v.y",
        "__global int *r; r = q[0] ? p : p + 1; q[1] = r[0] + (r - p)"}) {
    EXPECT_EQ(access_with(body), Access::kReadOnly) << body;
  }
}

TEST(PointerUses, AStoreOrAnEscapeMakesItWritable) {
  for (const char* body :
       {"p[0] = 1", "++*p", "p[0] += q[0]", "clear(p + 1)", "*same(p) = 1", "atomic_inc(p)",
        "vstore2((int2)1, 0, p)", "((__global Item *)p)->v.xy = 0",
        "((__global Item *)p)->list[0] = 0", "q = p; q[0] = 1", "*(q[0] ? p : q) = 1",
        "__global int *both[] = {p, q}; *both[0] = 1", "__global int **at = &p; **at = 1",
        "*(__global int *)(size_t)p = 1", "*({ p; }) = 1", "__global int *r, *s; r = s = p; *r = 1",
        "nope(p)"}) {
    EXPECT_EQ(access_with(body), Access::kReadWrite) << body;
  }
}

}  // namespace
}  // namespace clport::test
