#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <utility>

#include "support/channel.hpp"
#include "support/text.hpp"

namespace clport {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

struct PipeEnds {
  PipeEnds();
  Descriptor read_end;
  Descriptor write_end;
};

// A child that is spoken to over its standard input and output, and killed with this object.
// Create it on the thread that will use it: see die_with_parent().
class Process {
 public:
  explicit Process(const Strings& command,
                   const std::map<std::string, std::string>& extra_environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { stop(); }

  Channel channel() const { return {from_child_.get(), to_child_.get()}; }

  // Kills the child if it still runs, and says how it ended.
  std::string stop();

  // The end of what the child has written to stderr since the last call.
  std::string take_messages();

 private:
  pid_t pid_ = 0;
  Descriptor to_child_;
  Descriptor from_child_;
  Descriptor messages_;
};

// "was killed by signal 11 (Segmentation fault)", from waitpid's status.
std::string describe_exit(int status);

// Called by a child: it is killed when the thread that started it ends, and not by Ctrl-C, so that
// the parent never takes an interruption for a crash.
void die_with_parent();

}  // namespace clport
