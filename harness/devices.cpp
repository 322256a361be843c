#include "harness/devices.hpp"

#include <cstdlib>
#include <future>
#include <optional>

#include "support/files.hpp"

namespace clport {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSystemVendors = "/etc/OpenCL/vendors";
constexpr const char* kNvidiaDriver = "libnvidia-opencl.so.1";
constexpr std::string_view kPocl = "pocl";

// Software devices go by their driver's name, which is the same on every machine.
struct SoftwareDriver {
  std::string_view platform;  // Part of the platform's name.
  std::string_view name;
  DeviceKind kind;
};
constexpr SoftwareDriver kSoftwareDrivers[] = {
    {"Portable Computing Language", kPocl, DeviceKind::kCpu},
    {"Oclgrind", "oclgrind", DeviceKind::kEmulator},
    {"rusticl", "rusticl", DeviceKind::kCpu},
    {"Intel", "intel-cpu", DeviceKind::kCpu}};

void give_name(DeviceRecord& record) {
  record.name = record.model;
  if (is_hardware(record.kind) && !mentions(record.model, "llvmpipe")) return;
  record.kind = DeviceKind::kCpu;
  for (const SoftwareDriver& driver : kSoftwareDrivers) {
    if (!mentions(record.platform, driver.platform)) continue;
    record.name = driver.name;
    record.kind = driver.kind;
  }
}

// The driver libraries that a folder of .icd files, an .icd file or a library's own name stands
// for.
Strings drivers_named_by(const fs::path& path) {
  if (lower_case(path.extension().string()) == ".icd") {
    return {std::string(trim(read_file(path)))};
  }
  if (!fs::is_directory(path)) return {path.string()};
  Strings drivers;
  for (const auto& entry : fs::directory_iterator(path)) {
    if (entry.path().extension() != ".icd" || !entry.exists()) continue;
    drivers.push_back(drivers_named_by(entry.path()).front());
  }
  std::ranges::sort(drivers);
  return drivers;
}

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

DeviceList probe_drivers(const Strings& drivers, const fs::path& worker) {
  std::vector<std::future<Greeting>> probes;
  for (const auto& driver : drivers) {
    probes.push_back(std::async(std::launch::async, probe_worker, Strings{worker, driver}));
  }
  DeviceList list;
  for (std::size_t driver = 0; driver < drivers.size(); ++driver) {
    Greeting greeting = probes[driver].get();
    if (!greeting.problem.empty()) {
      list.problems.push_back(fmt::format("{}: {}", drivers[driver], greeting.problem));
    }
    const std::size_t earlier = list.devices.size();
    for (std::size_t index = 0; index < greeting.devices.size(); ++index) {
      DeviceRecord& record = greeting.devices[index].record;
      give_name(record);
      // One driver can be registered under two file names.
      const auto same = [&](const Device& known) { return known.description.record == record; };
      if (std::ranges::any_of(std::span(list.devices).first(earlier), same)) continue;
      list.devices.push_back({greeting.devices[index], {worker, drivers[driver]}, index});
    }
  }
  return list;
}

// Results are keyed by device name, so twins are numbered.
void make_names_unique(std::vector<Device>& devices) {
  std::map<std::string, int> seen;
  for (Device& device : devices) {
    std::string& name = device.description.record.name;
    if (const int count = ++seen[name]; count > 1) name += fmt::format(" #{}", count);
    if (device.selector.empty()) device.selector = name;
  }
}

template <typename Predicate>
std::vector<Device> devices_where(std::vector<Device> devices, Predicate wanted) {
  std::erase_if(devices, std::not_fn(wanted));
  return devices;
}

std::vector<Device> default_devices(const std::vector<Device>& present) {
  auto devices = devices_where(present, [](const Device& device) {
    return device.name() == kPocl || is_hardware(device.description.record.kind);
  });
  return devices.empty() ? present : devices;
}

std::vector<Device> devices_matching(const std::string& selector,
                                     const std::vector<Device>& present) {
  const std::string wanted = lower_case(selector);
  if (wanted == "all") return present;
  auto found = devices_where(present, [&](const Device& device) {
    if (wanted == "gpu") return device.description.record.kind == DeviceKind::kGpu;
    return lower_case(device.name()) == wanted;
  });
  if (found.empty() && wanted != "gpu") {
    found = devices_where(present, [&](const Device& device) {
      const DeviceRecord& record = device.description.record;
      return mentions(lower_case(join({record.name, record.model, record.platform})), wanted);
    });
  }
  if (!found.empty()) return found;
  Strings names;
  for (const Device& device : present) names.push_back(device.name());
  throw Error("no device matches '{}'; this machine has {}", selector, join(names));
}

std::vector<Device> devices_at_path(const std::string& path, const fs::path& worker) {
  DeviceList list = probe_drivers(drivers_named_by(path), worker);
  if (list.devices.empty()) {
    throw Error("no OpenCL device at {}: {}", path,
                list.problems.empty() ? "it holds no .icd file" : join(list.problems, "; "));
  }
  for (Device& device : list.devices) device.selector = path;
  return list.devices;
}

}  // namespace

DeviceList find_devices(const fs::path& worker) {
  const std::string chosen = environment_value("OCL_ICD_VENDORS");
  Strings drivers = split(environment_value("OCL_ICD_FILENAMES"), ":");
  fs::path vendors = chosen.empty() ? kSystemVendors : chosen;
  if (vendors.extension() == ".icd" && !fs::exists(vendors)) vendors = kSystemVendors / vendors;
  if (!chosen.empty() || fs::exists(vendors)) {
    std::ranges::copy(drivers_named_by(vendors), std::back_inserter(drivers));
  }
  const bool guess_nvidia = chosen.empty() && !contains(drivers, kNvidiaDriver);
  if (guess_nvidia) drivers.emplace_back(kNvidiaDriver);

  DeviceList list = probe_drivers(drivers, worker);
  std::erase_if(list.problems, [&](const std::string& problem) {
    return guess_nvidia && problem.starts_with(kNvidiaDriver) && mentions(problem, "cannot open");
  });
  if (list.devices.empty()) {
    throw Error("no OpenCL device found; install pocl (package pocl-opencl-icd){}",
                list.problems.empty() ? "" : fmt::format(" [{}]", join(list.problems, "; ")));
  }
  std::ranges::stable_partition(list.devices,
                                [](const Device& one) { return one.name() == kPocl; });
  make_names_unique(list.devices);
  return list;
}

std::vector<Device> select_devices(const Strings& selectors, const fs::path& worker) {
  if (selectors.empty()) return default_devices(find_devices(worker).devices);
  std::optional<std::vector<Device>> present;
  std::vector<Device> selected;
  for (const auto& selector : selectors) {
    const bool is_path = mentions(selector, "/") || matches_any({"*.icd", "*.so*"}, selector);
    if (!is_path && !present) present = find_devices(worker).devices;
    for (Device& device :
         is_path ? devices_at_path(selector, worker) : devices_matching(selector, *present)) {
      const auto same = [&](const Device& known) {
        return known.worker_command == device.worker_command && known.index == device.index;
      };
      if (std::ranges::none_of(selected, same)) selected.push_back(std::move(device));
    }
  }
  make_names_unique(selected);
  return selected;
}

}  // namespace clport
