#include "tools/call_graph.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace headroom::tools {

CallGraph::CallGraph(const Image &Inspected) : Code(Inspected) {
  for (const Symbol &Each : Code.symbols())
    if (Each.Defined && Each.Type == Symbol::Kind::Function)
      Functions.try_emplace(Each.Address, &Each);
}

const Calls &CallGraph::callsOf(const Symbol &Function, unsigned WaveSize) {
  auto [Entry, IsNew] = Known.try_emplace(Function.Address);
  if (IsNew) {
    auto Reader = Readers.try_emplace(WaveSize, Code.target().Processor, WaveSize).first;
    Entry->second = findCalls(Reader->second, Function.Address, Code.contents(Function));
  }
  return Entry->second;
}

std::vector<StackReason> CallGraph::explain(const KernelInfo &Kernel) {
  struct Frame {
    const Symbol *Function;
    std::set<uint64_t> CalleesLeft;
  };
  std::vector<StackReason> Reasons;
  std::vector<Frame> Active;
  DenseSet<uint64_t> Visited;
  // The functions in Active that no reported cycle starts from yet, with their depth.
  DenseMap<uint64_t, size_t> Depths;

  auto Enter = [&](uint64_t Address) {
    auto Found = Functions.find(Address);
    if (Found == Functions.end() || !Visited.insert(Address).second)
      return;
    const Calls &Made = callsOf(*Found->second, Kernel.waveSize());
    if (Made.Indirect)
      Reasons.push_back({StackReason::Kind::IndirectCall, {Found->second->Name}});
    Depths[Address] = Active.size();
    Active.push_back({Found->second, Made.Direct});
  };

  for (Enter(Kernel.EntryAddress); !Active.empty();) {
    Frame &Caller = Active.back();
    if (Caller.CalleesLeft.empty()) {
      Depths.erase(Caller.Function->Address);
      Active.pop_back();
      continue;
    }
    uint64_t Callee = Caller.CalleesLeft.extract(Caller.CalleesLeft.begin()).value();
    auto Start = Depths.find(Callee);
    if (Start == Depths.end()) {
      Enter(Callee);
      continue;
    }
    Reasons.push_back({StackReason::Kind::Recursion, {}});
    for (const Frame &Member : drop_begin(Active, Start->second))
      Reasons.back().Functions.push_back(Member.Function->Name);
    Depths.erase(Start);
  }
  return Reasons;
}

} // namespace headroom::tools
