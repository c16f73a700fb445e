// What the emulator knows of one operation, and the table that finds it by any of its mnemonics.
#pragma once

#include "emulator/step.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

namespace headroom::emulator {

class Builder;

/// How an operation reads or writes a value. None marks the end of a list of sources.
enum class ValueType : uint8_t { None, Mask, Int16, Int32, Int64, Signed64, Half, Float, Double };

constexpr bool isFloat(ValueType Type) { return Type >= ValueType::Half; }

constexpr unsigned bitsOf(ValueType Type) {
  using enum ValueType;
  if (Type == Int16 || Type == Half)
    return 16;
  return Type == Int64 || Type == Signed64 || Type == Double ? 64 : 32;
}

struct Signature {
  ValueType Result = ValueType::None;
  /// Whether it also gives a bit: to a lane mask if it is a vector operation, else to SCC.
  bool HasFlag = false;
  std::array<ValueType, 4> Sources{};
};

/// One handler, compiled for each kind of host.
struct Handlers {
  Handler Portable = nullptr;
  Handler Avx2 = nullptr;
  /// Set for a vector operation, whose handler works on one chunk of lanes.
  const Signature *LaneTypes = nullptr;
};

/// For a step that gains nothing from vector instructions.
constexpr Handlers forAnyHost(Handler Body) { return {Body, Body}; }

struct Operation {
  /// Turns the instruction that the builder holds into steps.
  void (*Bind)(Builder &, const Operation &) = nullptr;
  Handlers Code{};
  Signature Types{};
  /// How many registers a load or a store moves.
  unsigned Words = 0;
};

class OperationTable {
public:
  /// Holds every operation. Built on first use; any thread may call.
  static const OperationTable &get();

  /// Names are separated by spaces, as generations spell the same operation differently.
  void add(const llvm::Twine &Names, const Operation &Row);
  const Operation *find(const llvm::Twine &Name) const;

private:
  llvm::StringMap<Operation> Rows;
};

// Each of these is one file in ops/.
void addAtomicOperations(OperationTable &Table);
void addCompareOperations(OperationTable &Table);
void addControlOperations(OperationTable &Table);
void addConvertOperations(OperationTable &Table);
void addCrossLaneOperations(OperationTable &Table);
void addFloatOperations(OperationTable &Table);
void addHelperOperations(OperationTable &Table);
void addIndexingOperations(OperationTable &Table);
void addIntegerOperations(OperationTable &Table);
void addMemoryOperations(OperationTable &Table);
void addScalarOperations(OperationTable &Table);
void addStateOperations(OperationTable &Table);

} // namespace headroom::emulator
