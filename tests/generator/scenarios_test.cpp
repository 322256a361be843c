#include <set>

#include "tests/generator/cases.hpp"

namespace clport::test {
namespace {

TEST(Scenarios, EmptyProblemsLaunchNothingAndMustChangeNothing) {
  for (const char* id :
       {"gemm:M=0", "gemm:batch=0,scenario=reuse", "fft:batch=0", "set_rows:R=0"}) {
    const Case subject = generate_case(id);
    EXPECT_THAT(actions_of<Launch>(subject), testing::IsEmpty()) << id;
    for (const Memory& memory : subject.workload.memories) EXPECT_GT(memory.contents.size, 0) << id;
    EXPECT_EQ(first_oracle<ExactBytes>(subject).bytes,
              subject.expectations.back().before->materialise());
  }
}

TEST(Scenarios, SlicesAreUploadedAtByteOffsetsAndReadBack) {
  const std::string id = "gemm:M=2,N=2,K=2,batch=3,offset=1";
  const Case sliced = generate_case(id + ",scenario=slices");
  Bytes uploaded;
  std::vector<std::uint64_t> offsets;
  for (const Write& write : actions_of<Write>(sliced)) {
    if (sliced.workload.memories[write.memory].name != "A") continue;
    offsets.push_back(write.offset);
    uploaded += write.data.materialise();
  }
  EXPECT_THAT(offsets, testing::ElementsAre(0, 4, 20, 36));
  EXPECT_EQ(uploaded, initial_bytes(generate_case(id), "A"));
  EXPECT_EQ(sliced.expectations.front().name, "upload of A");
}

TEST(Scenarios, ReuseRunsOneKernelOnAdjacentSubBuffers) {
  const Case subject = generate_case("fft:N=200,NY=200,place=in,scenario=reuse");
  EXPECT_EQ(subject.workload.kernels.size(), 1);
  EXPECT_EQ(std::get<SubBuffer>(subject.workload.memories.at(2).kind).origin, 79 * 4096);
  ASSERT_EQ(subject.expectations.size(), 2);
  EXPECT_EQ(subject.expectations[1].name, "output 1");
  EXPECT_EQ(subject.expectations[1].input, "input 1");
  EXPECT_NE(subject.expectations[0].before->materialise(),
            subject.expectations[1].before->materialise());
}

// The memory objects that each command touches, other than those that it only sets as arguments.
std::vector<std::set<std::size_t>> memories_touched(const Workload& workload) {
  std::vector<std::set<std::size_t>> touched;
  std::set<std::size_t> arguments;
  for (const Command& command : workload.commands) {
    std::set<std::size_t>& own = touched.emplace_back();
    if (const auto* write = std::get_if<Write>(&command.action)) own = {write->memory};
    if (const auto* read = std::get_if<Read>(&command.action)) own = {read->memory};
    if (std::holds_alternative<Launch>(command.action)) own.swap(arguments);
    const auto* set = std::get_if<SetArgument>(&command.action);
    const auto* argument = set == nullptr ? nullptr : std::get_if<MemoryArgument>(&set->value);
    if (argument != nullptr) arguments.insert(*argument->memory);
  }
  return touched;
}

TEST(Scenarios, EventsOrderEveryTwoCommandsThatShareMemory) {
  for (const std::string id : {"gemm:beta=1", "fft:N=37,NY=4,kind=c2r", "set_rows:C=1"}) {
    const Workload workload = generate_case(id + ",scenario=reuse-out-of-order").workload;
    ASSERT_TRUE(workload.queues.at(0).out_of_order);
    const auto touched = memories_touched(workload);
    std::vector<std::set<std::size_t>> after(touched.size());
    for (std::size_t later = 0; later < touched.size(); ++later) {
      for (const std::size_t awaited : workload.commands[later].wait_for) {
        after[later].insert(awaited);
        after[later].insert(after[awaited].begin(), after[awaited].end());
      }
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        const bool share =
            std::ranges::find_first_of(touched[earlier], touched[later]) != touched[earlier].end();
        EXPECT_TRUE(!share || after[later].contains(earlier)) << id << ", command " << later;
      }
    }
  }
}

}  // namespace
}  // namespace clport::test
