#include "emulator/call_sites.h"

#include <utility>

namespace headroom::emulator {

static constexpr size_t SitesInRunner = 16;
static constexpr size_t RunnerCount = 256;

/// Copies of this differ in nothing but their address.
template <size_t Copy> static const Step *runSteps(Wave &W, const Step &Head) {
  const Step *Current = Head.next();
  const Step *Next = nullptr;
#pragma unroll
  for (size_t Site = 0; Site < SitesInRunner; ++Site) {
    Next = Current->Execute(W, *Current);
    if (Next != ++Current)
      break;
  }
  if (Next == nullptr)
    return nullptr;
  // One jump for each way out of a branch. The empty statement keeps the compiler from joining
  // them.
  if (Next->CodeOffset == Head.Immediate) {
    asm volatile("" : "+r"(Next));
    [[clang::nomerge, clang::musttail]] return Next->Execute(W, *Next);
  }
  [[clang::nomerge, clang::musttail]] return Next->Execute(W, *Next);
}

static constexpr auto Runners = []<size_t... Copies>(std::index_sequence<Copies...>) {
  return std::array<Handler, RunnerCount>{runSteps<Copies>...};
}(std::make_index_sequence<RunnerCount>());

std::vector<Step> CallSites::assign(const std::vector<Step> &Steps, uint32_t Start, uint32_t End) {
  std::vector<Step> Assigned;
  Assigned.reserve(Steps.size() + Steps.size() / SitesInRunner + 1);
  for (size_t Index = 0; Index < Steps.size(); ++Index) {
    if (Index % SitesInRunner == 0)
      Assigned.push_back(
          {.Execute = Runners[NextRunner++ % RunnerCount], .CodeOffset = Start, .Immediate = End});
    Assigned.push_back(Steps[Index]);
  }
  return Assigned;
}

} // namespace headroom::emulator
