#include "emulator/operation.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace headroom::emulator {

const OperationTable &OperationTable::get() {
  // Never destroyed: static destructors of the program may still offload.
  static const OperationTable *Table = [] {
    auto *Fresh = new OperationTable;
    for (auto Add :
         {addAtomicOperations, addCompareOperations, addControlOperations, addConvertOperations,
          addCrossLaneOperations, addFloatOperations, addHelperOperations, addIndexingOperations,
          addIntegerOperations, addMemoryOperations, addScalarOperations, addStateOperations})
      Add(*Fresh);
    return Fresh;
  }();
  return *Table;
}

void OperationTable::add(const Twine &Names, const Operation &Row) {
  SmallString<128> Storage;
  for (StringRef Name : split(Names.toStringRef(Storage), ' '))
    if (!Rows.try_emplace(Name, Row).second)
      report_fatal_error("headroom: the emulator has two rows for " + Name);
}

const Operation *OperationTable::find(const Twine &Name) const {
  SmallString<64> Storage;
  auto Found = Rows.find(Name.toStringRef(Storage));
  return Found == Rows.end() ? nullptr : &Found->second;
}

} // namespace headroom::emulator
