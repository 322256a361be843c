#pragma once

#include <atomic>
#include <bit>
#include <optional>

#include "harness/sanitizer/runtime/ordering.hpp"
#include "harness/sanitizer/runtime/storage.hpp"

namespace clport::sanitizer {

// The accesses of one launch to one allocation, as far as later ones can race with them. Each
// granule remembers its last plain write, or else its first kind of access. Other kinds go to a
// second array, which most kernels never touch.
class History {
 public:
  History(std::uint64_t size, std::uint64_t granule, bool shared_by_threads)
      : shift_(std::countr_zero(granule)),
        shared_(shared_by_threads),
        first_(size >> shift_),
        second_(size >> shift_) {}

  struct Conflict {
    Record earlier;
    Reach reach;
    bool overwrites;  // Two plain writes, and nothing else.
  };

  // Calls `found` with the Conflict of each granule where the access races.
  template <typename Found>
  [[gnu::always_inline]] void record(std::uint64_t offset, std::uint64_t size, Record access,
                                     Space space, const Ordering& ordering, Found found) {
    const std::uint64_t last = (offset + size - 1) >> shift_;
    for (std::uint64_t granule = offset >> shift_; granule <= last; ++granule) {
      if (const auto conflict = record_granule(granule, access, space, ordering)) [[unlikely]] {
        found(*conflict);
      }
    }
  }

  // The last plain write to the byte, if it is not ordered before the running work-item.
  std::optional<Conflict> unordered_write(std::uint64_t offset, Space space,
                                          const Ordering& ordering) const {
    const Record first = load(offset >> shift_);
    if (first.empty() || first.operation() != Operation::kWrite) return std::nullopt;
    const Reach reach = ordering.reach(first, space);
    if (reach == Reach::kNone) return std::nullopt;
    return Conflict{first, reach, true};
  }

 private:
  static constexpr bool clash(Operation one, Operation other) {
    if (one == Operation::kWrite || other == Operation::kWrite) return true;
    return (one == Operation::kRead && other == Operation::kAtomicWrite) ||
           (one == Operation::kAtomicWrite && other == Operation::kRead);
  }

  Record load(std::uint64_t granule) const {
    return {std::atomic_ref(first_.get()[granule]).load(std::memory_order_relaxed)};
  }

  // Accesses of one kind: the newer if it is ordered after the older, or else both.
  static Record merged(Record older, Record newer, Reach reach) {
    return reach == Reach::kNone ? newer : older.shared_within(reach);
  }

  static Record next_second(Record second, Record access, Reach reach, Space space,
                            const Ordering& ordering) {
    if (second.operation() == access.operation()) return merged(second, access, reach);
    if (second.operation() == Operation::kAtomicRead || ordering.before_barrier(second, space)) {
      return access;
    }
    if (access.operation() == Operation::kAtomicRead) return second;
    // Between them, a plain read and an atomic write race with whatever a plain write does.
    return (access.operation() == Operation::kRead ? access : second).as(Operation::kWrite);
  }

  [[gnu::always_inline]] std::optional<Conflict> record_granule(std::uint64_t granule,
                                                                Record access, Space space,
                                                                const Ordering& ordering) {
    const Operation operation = access.operation();
    for (;;) {
      Record first = load(granule);
      Record next = access;
      std::optional<Conflict> conflict;
      if (!first.empty() && (space == Space::kGlobal || ordering.in_this_group(first))) {
        const Reach reach = ordering.reach(first, space);
        if (reach != Reach::kNone && clash(first.operation(), operation)) [[unlikely]] {
          conflict = {first, reach, first.operation() == operation};
          // The second array belongs to another thread, and the launch will be repeated on one.
          if (shared_ && reach == Reach::kLaunch) return conflict;
        }
        Record second{first.has_second() ? second_.get()[granule] : 0};
        const Reach second_reach = second.empty() ? Reach::kNone : ordering.reach(second, space);
        if (second_reach != Reach::kNone && clash(second.operation(), operation)) [[unlikely]] {
          if (!conflict || conflict->overwrites) conflict = {second, second_reach, false};
        }
        if (operation == Operation::kWrite || first.operation() == Operation::kAtomicRead) {
          if (operation == Operation::kAtomicRead) next = merged(first, access, reach);
        } else if (operation == first.operation()) {
          next = merged(first, access, reach).with_second(first.has_second());
        } else if (first.operation() == Operation::kWrite && first.same_moment(access)) {
          next = first;
        } else {
          second_.get()[granule] =
              (second.empty() ? access : next_second(second, access, second_reach, space, ordering))
                  .bits;
          next = first.with_second(true);
        }
      }
      if (next.bits == first.bits) return conflict;
      std::atomic_ref cell(first_.get()[granule]);
      if (!shared_) {
        cell.store(next.bits, std::memory_order_relaxed);
        return conflict;
      }
      if (cell.compare_exchange_weak(first.bits, next.bits, std::memory_order_relaxed)) {
        return conflict;
      }
    }
  }

  int shift_;
  bool shared_;
  Zeroed<std::uint64_t> first_;
  Zeroed<std::uint64_t> second_;
};

}  // namespace clport::sanitizer
