#include "harness/sanitizer/runtime/accesses.hpp"

#include <cstring>

#include "harness/sanitizer/runtime/work_group.hpp"
#include "vendors/device_rules.hpp"

namespace clport::sanitizer {
namespace {

// Compares what a write replaces with what it brings, if that is known.
[[gnu::noinline, gnu::cold]] void report_race(WorkGroup& group, const Touch& touch,
                                              const History::Conflict& conflict,
                                              const char* old_bytes, const char* new_bytes) {
  const bool same = conflict.overwrites && new_bytes != nullptr &&
                    std::memcmp(old_bytes, new_bytes, touch.size) == 0;
  group.witness().race(same ? kEqualValueRace : kDataRace, touch, conflict);
}

[[gnu::always_inline]] inline void track(WorkGroup& group, const Object& object, const Touch& touch,
                                         Operation operation, const char* new_bytes) {
  const Word offset = touch.address - object.base;
  bool reported = false;
  object.history->record(object.origin + offset, touch.size,
                         Record::of(operation, touch.site, group.ordering().moment()), object.space,
                         group.ordering(), [&](const History::Conflict& conflict) {
                           if (std::exchange(reported, true)) return;
                           report_race(group, touch, conflict, object.data + offset, new_bytes);
                         });
}

// Null if the access is refused. `tracked` says whether it can race.
[[gnu::always_inline]] inline Located admit(WorkGroup& group, const Touch& touch,
                                            const Object& object, bool& tracked) {
  const Site& site = group.site(touch.site);
  const Word offset = touch.address - object.base;
  if (offset > object.size || object.size - offset < touch.size) [[unlikely]] {
    group.witness().out_of_bounds(touch);
    return {};
  }
  tracked = object.history != nullptr;
  if ((touch.address & (site.alignment - 1)) != 0) [[unlikely]] {
    group.witness().misaligned(touch);
    tracked = false;  // It need not cover whole granules.
  }
  const bool is_write = writes(site.operation);
  if (object.access == (is_write ? Access::kReadOnly : Access::kWriteOnly) && site.lanes != 0)
      [[unlikely]] {
    group.witness().against_flags(touch);
    if (is_write) return {};
  }
  if (object.data != nullptr) return {object.data + offset, object.undefined + offset};
  if (object.space != Space::kPrivate) [[unlikely]] {
    group.witness().out_of_bounds(touch);  // It has strayed into another kernel's local memory.
    return {};
  }
  char* data = group.item().frame + object.origin + offset;
  return {data, data + group.request().kernel.private_size};
}

// Calls `use` with the offset of each lane of the site's vector that is, or is not, named.
void for_lanes(const Site& site, bool named, const auto& use) {
  for (std::uint32_t lane = 0; lane * site.lane_size < site.size; ++lane) {
    if (((site.lanes >> lane & 1U) != 0) == named) use(lane * site.lane_size);
  }
}

[[gnu::noinline]] void track_read(WorkGroup& group, const Object& object, const Touch& touch) {
  const Site& site = group.site(touch.site);
  if (site.lanes == kAllLanes) return track(group, object, touch, site.operation, nullptr);
  for_lanes(site, true, [&](std::uint32_t at) {
    track(group, object, {touch.site, touch.address + at, site.lane_size}, site.operation, nullptr);
  });
}

[[gnu::noinline]] void note_suspect(WorkGroup& group, const Touch& touch, const char* undefined) {
  if (group.site(touch.site).lanes != 0 &&
      std::any_of(undefined, undefined + touch.size, [](char bits) { return bits != 0; })) {
    group.item().suspect = touch;
  }
}

[[gnu::always_inline]] inline Located read_inline(WorkGroup& group, const Touch& touch) {
  const Object& object = group.object_at(touch.address);
  bool tracked = false;
  const Located place = admit(group, touch, object, tracked);
  if (place.data == nullptr) return place;
  if (tracked) {
    const Site& site = group.site(touch.site);
    if (site.lanes == kAllLanes && site.operation == Operation::kRead) {
      track(group, object, touch, Operation::kRead, nullptr);
    } else {
      track_read(group, object, touch);
    }
  }
  if (group.request().careful) [[unlikely]]
    note_suspect(group, touch, place.undefined);
  return place;
}

// Copies of a constant size are single instructions.
void copy_value(char* to, const char* from, std::size_t size) {
  switch (size) {
    case 4:
      std::memcpy(to, from, 4);
      break;
    case 8:
      std::memcpy(to, from, 8);
      break;
    case 16:
      std::memcpy(to, from, 16);
      break;
    default:
      std::memmove(to, from, size);
  }
}

bool is_garbage(char undefined) { return undefined != 0 && undefined != kMerelyUnwritten; }

[[gnu::always_inline]] inline void deposit(WorkGroup& group, const Object& object,
                                           const Touch& touch, bool tracked, Located to,
                                           const char* data, const char* undefined) {
  if (tracked) track(group, object, touch, group.site(touch.site).operation, data);
  copy_value(to.data, data, touch.size);
  copy_value(to.undefined, undefined, touch.size);
  if (object.space == Space::kGlobal && std::any_of(undefined, undefined + touch.size, is_garbage))
      [[unlikely]] {
    std::memset(to.undefined, 0, touch.size);  // Once is enough.
    group.witness().undefined_output(touch);
  }
}

// Only the named lanes change here, but a GPU's compiler may store the whole vector.
[[gnu::noinline]] void deposit_lanes(WorkGroup& group, const Object& object, const Touch& touch,
                                     bool tracked, Located to, const char* data,
                                     const char* undefined) {
  const Site& site = group.site(touch.site);
  Touch lane = touch;
  for_lanes(site, true, [&](std::uint32_t at) {
    lane = {touch.site, touch.address + at, site.lane_size};
    deposit(group, object, lane, tracked, {to.data + at, to.undefined + at}, data + at,
            undefined + at);
  });
  if (!tracked) return;
  // Of two threads that write neighbouring lanes at once, one must see the other.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  std::optional<History::Conflict> conflict;
  for_lanes(site, false, [&](std::uint32_t at) {
    if (conflict) return;
    conflict = object.history->unordered_write(object.origin + touch.address - object.base + at,
                                               object.space, group.ordering());
  });
  if (conflict) group.witness().race(kSharedVector, lane, *conflict);
}

// Admits a write of any size, whose bytes the caller then stores.
Located admit_bulk(WorkGroup& group, const Touch& touch, const char* new_bytes) {
  const Object& object = group.object_at(touch.address);
  bool tracked = false;
  const Located to = admit(group, touch, object, tracked);
  if (to.data != nullptr && tracked) track(group, object, touch, Operation::kWrite, new_bytes);
  return to;
}

}  // namespace

Located read_bytes(WorkGroup& group, const Touch& touch) { return read_inline(group, touch); }

void write_bytes(WorkGroup& group, const Touch& touch, const char* data, const char* undefined) {
  const Object& object = group.object_at(touch.address);
  bool tracked = false;
  const Located to = admit(group, touch, object, tracked);
  if (to.data == nullptr) return;
  if (group.site(touch.site).lanes == kAllLanes) {
    deposit(group, object, touch, tracked, to, data, undefined);
  } else {
    deposit_lanes(group, object, touch, tracked, to, data, undefined);
  }
}

Located clport_load(Word address, std::uint32_t site) {
  WorkGroup& group = WorkGroup::running();
  const Located place = read_inline(group, {site, address, group.site(site).size});
  return place.data != nullptr ? place : Located{group.zeros.data(), group.zeros.data()};
}

void clport_store(Word address, std::uint32_t site, const char* value) {
  WorkGroup& group = WorkGroup::running();
  write_bytes(group, {site, address, group.site(site).size}, value, value + kLargestValue);
}

void clport_copy(Word to, std::uint32_t to_site, Word from, std::uint32_t from_site, Word size) {
  if (size == 0) return;
  WorkGroup& group = WorkGroup::running();
  const Located source = read_bytes(group, {from_site, from, size});
  if (source.data == nullptr) return clport_fill(to, to_site, 0, size);
  const Located target = admit_bulk(group, {to_site, to, size}, source.data);
  if (target.data == nullptr) return;
  std::memmove(target.data, source.data, size);
  std::memmove(target.undefined, source.undefined, size);
  // A struct's padding and unused members may leave with it. Computing with them is still a fault.
  if (group.object_at(to).space == Space::kGlobal) {
    std::replace_if(target.undefined, target.undefined + size, is_garbage, kMerelyUnwritten);
  }
}

void clport_fill(Word to, std::uint32_t site, std::uint32_t byte, Word size) {
  if (size == 0) return;
  const Located target = admit_bulk(WorkGroup::running(), {site, to, size}, nullptr);
  if (target.data == nullptr) return;
  std::memset(target.data, static_cast<int>(byte), size);
  std::memset(target.undefined, 0, size);
}

}  // namespace clport::sanitizer
