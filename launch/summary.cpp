#include "launch/summary.h"

#include "support/size.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace headroom {

std::optional<uint32_t> Summary::Row::peak() const {
  return Kernel ? std::max(EarlierPeak, Kernel->ReadPeak()) : EarlierPeak;
}

void Summary::add(const Launch &Finished, double Microseconds) {
  std::scoped_lock Lock(Mutex);
  const KernelFacts &Code = *Finished.Kernel;
  auto [Found, IsNew] = RowOf.try_emplace(&Code, Rows.size());
  if (IsNew) {
    std::string Identity = formatv("{0} {1} {2}", Code.Device.Number, Code.Info.Name, Code.Path);
    if (auto Earlier = ClosedRows.find(Identity); Earlier != ClosedRows.end()) {
      Found->second = Earlier->second;
      ClosedRows.erase(Earlier);
    } else {
      Rows.push_back({nullptr, {}, Identity, Code.describe(), Code.Device.Number, Code.Limits.Cap});
    }
  }
  Row &Total = Rows[Found->second];
  Total.Kernel = &Code;
  ++Total.Launches;
  Total.Microseconds += Microseconds;
  Total.LeastStack = std::min(Total.LeastStack, Finished.programStack());
  Total.MostStack = std::max(Total.MostStack, Finished.programStack());
  Total.Need = Finished.Need;
}

void Summary::close(const KernelFacts &Kernel) {
  std::scoped_lock Lock(Mutex);
  auto Found = RowOf.find(&Kernel);
  if (Found == RowOf.end())
    return;
  Row &Total = Rows[Found->second];
  Total.EarlierPeak = Total.peak();
  Total.Kernel = nullptr;
  ClosedRows[Total.Identity] = Found->second;
  RowOf.erase(Found);
}

static std::string adviceFor(std::optional<uint64_t> Covering, bool HasUnknown) {
  if (!Covering)
    return HasUnknown ? "no setting can be advised, as a kernel without the guard has no known peak"
                      : "every stack has a proven bound, so this run needs no setting";
  return formatv("LIBOMPTARGET_STACK_SIZE={0} covers {1}", *Covering,
                 HasUnknown ? "the kernels whose peak is known" : "this run");
}

std::string Summary::describe() const {
  std::scoped_lock Lock(Mutex);
  if (Rows.empty())
    return "summary: no kernel ran";

  constexpr char Columns[] = "\n  {0,8}  {1,10}  {2,13}  {3,-16}  {4,6}  {5}";
  std::string Text = "summary of kernels; stacks are in bytes a work-item";
  Text += formatv(Columns, "launches", "time, ms", "stack given", "peak", "device", "kernel");
  std::optional<uint64_t> Covering;
  bool HasUnknown = false;
  for (const Row &Total : Rows) {
    std::string Peak = "unknown";
    if (!Total.Need.isOpenEnded()) {
      Peak = formatv("{0}, proven", Total.Need.Fixed);
    } else if (std::optional<uint32_t> Measured = Total.peak()) {
      Peak = formatv("{0}, measured", *Measured);
      // A setting that is no more than the fixed frames would get a warning.
      uint32_t Enough = std::max(*Measured, Total.Need.Fixed + 1);
      Covering = std::max(Covering.value_or(0), roundedSize(Enough, Total.Cap));
    } else {
      HasUnknown = true;
    }
    std::string Given = std::to_string(Total.MostStack);
    if (Total.LeastStack < Total.MostStack)
      Given = formatv("{0}-{1}", Total.LeastStack, Total.MostStack);
    Text += formatv(Columns, Total.Launches, formatv("{0:f3}", Total.Microseconds / 1e3), Given,
                    Peak, Total.Device, Total.Name);
  }
  return Text + "\n  " + adviceFor(Covering, HasUnknown);
}

} // namespace headroom
