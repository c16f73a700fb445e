// Loads and stores. Lanes that are contiguous, or all alike, are checked once and copied as a
// block.
#include "emulator/ops/addressing.h"
#include "emulator/ops/host_code.h"
#include "emulator/ops/memory_binding.h"

namespace headroom::emulator {
namespace {

/// What one lane moves: Count elements, each to or from a register of its own.
template <typename Element, unsigned Count> struct Transfer {
  static constexpr U32 Size = sizeof(Element) * Count;
  using Value = std::array<Element, Count>;
  using Unaligned [[gnu::aligned(1), gnu::may_alias]] = Element;

  // Another thread may be at the same bytes, and must never see half of an aligned 64-bit value.
  using Unit = std::conditional_t<Size % 8 == 0, U64, Element>;
  using SharedUnit [[gnu::aligned(1), gnu::may_alias]] = volatile Unit;
  using Units = std::array<Unit, Size / sizeof(Unit)>;

  [[gnu::always_inline]] static Value readShared(const std::byte *From) {
    Units Read;
    for (size_t Index = 0; Index < Read.size(); ++Index)
      Read[Index] = reinterpret_cast<const SharedUnit *>(From)[Index];
    return std::bit_cast<Value>(Read);
  }

  [[gnu::always_inline]] static void writeShared(std::byte *To, const Value &Data) {
    auto Written = std::bit_cast<Units>(Data);
    for (size_t Index = 0; Index < Written.size(); ++Index)
      reinterpret_cast<SharedUnit *>(To)[Index] = Written[Index];
  }

  [[gnu::always_inline]] static Value getLane(const Row *Rows, unsigned Lane) {
    Value Data;
    for (unsigned Index = 0; Index < Count; ++Index)
      Data[Index] = static_cast<Element>(Rows[Index][Lane]);
    return Data;
  }

  [[gnu::always_inline]] static void setLane(Row *Rows, unsigned Lane, const Value &Data) {
    for (unsigned Index = 0; Index < Count; ++Index)
      Rows[Index][Lane] = Data[Index]; // NOLINT(bugprone-signed-char-misuse): it sign-extends.
  }

  [[gnu::always_inline]] static void
  loadBlock(Row *__restrict Rows, const std::byte *__restrict From, unsigned LaneCount) {
    for (size_t First = 0; First < LaneCount; First += ChunkLanes)
#pragma clang loop vectorize_width(8) interleave_count(4) unroll(disable)
      for (size_t Lane = 0; Lane < ChunkLanes; ++Lane)
        for (size_t Index = 0; Index < Count; ++Index)
          // NOLINTNEXTLINE(bugprone-signed-char-misuse): it sign-extends.
          Rows[Index][First + Lane] =
              reinterpret_cast<const Unaligned *>(From + First * Size)[Lane * Count + Index];
  }

  [[gnu::always_inline]] static void storeBlock(std::byte *__restrict To,
                                                const Row *__restrict Rows, unsigned LaneCount) {
    for (size_t First = 0; First < LaneCount; First += ChunkLanes)
#pragma clang loop vectorize_width(8) interleave_count(4) unroll(disable)
      for (size_t Lane = 0; Lane < ChunkLanes; ++Lane)
        for (size_t Index = 0; Index < Count; ++Index)
          reinterpret_cast<Unaligned *>(To + First * Size)[Lane * Count + Index] =
              Rows[Index][First + Lane];
  }

  /// A wave that strides over a grid jumps too far for the host to foresee, so this also asks for
  /// the block that the instruction will want next time.
  [[gnu::always_inline]] static bool isBlock(Wave &W, const Step &S, const Window &Open, U64 First,
                                             U64 Active) {
    constexpr size_t CacheLine = 64;
    constexpr U64 Near = 16 << 10;
    size_t Bytes = Size * W.LaneCount;
    U64 Jump = First - std::exchange(W.LastBlocks[S.CodeOffset / 4 % W.LastBlocks.size()], First);
    if (Jump > Near && Open.holds(First + Jump, Bytes))
      for (size_t Offset = 0; Offset < Bytes; Offset += CacheLine)
        __builtin_prefetch(Open.at(First + Jump) + Offset);
    return Active == W.EveryLane && Open.holds(First, Bytes);
  }

  template <typename Linear>
  [[gnu::always_inline]] static void load(Wave &W, const Step &S, Linear,
                                          const LaneAddresses &Addresses, U64 Active) {
    Row *Rows = &W.Vectors[S.Result];
    U64 First = Linear::normalize(Addresses[std::countr_zero(Active)]);
    Window Open = Linear::windowAt(W, S, First, AccessKind::Load);
    if (Addresses.hasStride(Size) && isBlock(W, S, Open, First, Active))
      return loadBlock(Rows, Open.at(First), W.LaneCount);
    if (Addresses.hasStride(0) && !std::has_single_bit(Active) && Open.holds(First, Size)) {
      Value Data = readShared(Open.at(First));
      for (unsigned Index = 0; Index < Count; ++Index)
        fillLanes(Rows[Index].data(), Data[Index], Active);
      return;
    }

    for (; Active != 0; Active &= Active - 1) {
      unsigned Lane = std::countr_zero(Active);
      U64 Address = Linear::normalize(Addresses[Lane]);
      if (!Open.holds(Address, Size)) [[unlikely]]
        Open = Linear::windowAt(W, S, Address, AccessKind::Load);
      if (Open.holds(Address, Size)) [[likely]]
        setLane(Rows, Lane, readShared(Open.at(Address)));
      else if (Value Data;
               Linear::loadSlowly(W, S, Lane, Address, std::as_writable_bytes(std::span(Data))))
        setLane(Rows, Lane, Data);
      else
        return;
    }
  }

  template <typename Linear>
  [[gnu::always_inline]] static void store(Wave &W, const Step &S, Linear,
                                           const LaneAddresses &Addresses, U64 Active) {
    const Row *Rows = &W.Vectors[S.Sources[2].Register];
    U64 First = Linear::normalize(Addresses[std::countr_zero(Active)]);
    Window Open = Linear::windowAt(W, S, First, AccessKind::Store);
    if (Addresses.hasStride(Size) && isBlock(W, S, Open, First, Active))
      return storeBlock(Open.at(First), Rows, W.LaneCount);

    for (; Active != 0; Active &= Active - 1) {
      unsigned Lane = std::countr_zero(Active);
      U64 Address = Linear::normalize(Addresses[Lane]);
      if (!Open.holds(Address, Size)) [[unlikely]]
        Open = Linear::windowAt(W, S, Address, AccessKind::Store);
      if (Open.holds(Address, Size)) [[likely]]
        writeShared(Open.at(Address), getLane(Rows, Lane));
      else if (Value Data = getLane(Rows, Lane);
               !Linear::storeSlowly(W, S, Lane, Address, std::as_bytes(std::span(Data))))
        return;
    }
  }

  /// Scratch is interleaved like registers, so whole words at one offset are copies of rows.
  template <AccessKind Access>
  [[gnu::always_inline]] static void accessStack(Wave &W, const Step &S,
                                                 const LaneAddresses &Addresses, U64 Active) {
    constexpr bool Loads = Access == AccessKind::Load;
    Row *Rows = &W.Vectors[Loads ? S.Result : S.Sources[2].Register];
    unsigned FirstLane = std::countr_zero(Active);
    U32 First = Addresses[FirstLane];
    if (sizeof(Element) == 4 && First % 4 == 0 && Addresses.hasStride(0)) {
      if (!ScratchSpace::prepare(W, S, FirstLane, First, Size, Access))
        return;
      for (unsigned Index = 0; Index < Count; ++Index) {
        U32 *Stack = W.Stack.words(First + 4 * Index);
        copyLanes(Loads ? Rows[Index].data() : Stack, Loads ? Stack : Rows[Index].data(), Active);
      }
      return;
    }

    for (; Active != 0; Active &= Active - 1) {
      unsigned Lane = std::countr_zero(Active);
      U32 Offset = Addresses[Lane];
      if (!ScratchSpace::prepare(W, S, Lane, Offset, Size, Access))
        return;
      if (Loads)
        setLane(Rows, Lane, W.Stack.read<Value>(Lane, Offset));
      else
        W.Stack.write(Lane, Offset, getLane(Rows, Lane));
    }
  }

  [[gnu::always_inline]] static void load(Wave &W, const Step &S, ScratchSpace,
                                          const LaneAddresses &Addresses, U64 Active) {
    accessStack<AccessKind::Load>(W, S, Addresses, Active);
  }

  [[gnu::always_inline]] static void store(Wave &W, const Step &S, ScratchSpace,
                                           const LaneAddresses &Addresses, U64 Active) {
    accessStack<AccessKind::Store>(W, S, Addresses, Active);
  }

  [[gnu::always_inline]] static const Step *executeLoad(Wave &W, const Step &S) {
    return forEachSpace(
        W, S, [&](const auto &...Where) __attribute__((always_inline)) { load(W, S, Where...); });
  }

  [[gnu::always_inline]] static const Step *executeStore(Wave &W, const Step &S) {
    return forEachSpace(
        W, S, [&](const auto &...Where) __attribute__((always_inline)) { store(W, S, Where...); });
  }
};

} // namespace

template <typename Element, unsigned Count = 1>
static Operation loading(decltype(&bindLoad) Bind = bindLoad) {
  return {Bind, ForEachHost<Transfer<Element, Count>::executeLoad>, {}, Count};
}

template <typename Element, unsigned Count = 1>
static Operation storing(decltype(&bindStore) Bind = bindStore) {
  return {Bind, ForEachHost<Transfer<Element, Count>::executeStore>, {}, Count};
}

template <unsigned Count> static Operation loadingScalars() {
  constexpr Handler Load = [](Wave &W, const Step &S) -> const Step * {
    U64 Address = (W.words(S.Sources[1]) + W.word(S.Sources[0]) + S.Immediate) & ~U64{3};
    std::span Bytes = std::as_writable_bytes(std::span<U32, Count>(&W.Scalars[S.Result], Count));
    Window Open = GlobalSpace::windowAt(W, S, Address, AccessKind::Load);
    if (Open.holds(Address, Bytes.size()))
      std::memcpy(Bytes.data(), Open.at(Address), Bytes.size());
    else if (!GlobalSpace::loadSlowly(W, S, W.firstActiveLane(), Address, Bytes))
      return nullptr;
    return S.next();
  };
  return {bindScalarLoad, ForAnyHost<Load>, {}, Count};
}

// clang-format off
void addMemoryOperations(OperationTable &T) {
  T.add("*_load_ubyte *_load_u8 *_read_u8", loading<uint8_t>());
  T.add("*_load_sbyte *_load_i8 *_read_i8", loading<int8_t>());
  T.add("*_load_ushort *_load_u16 *_read_u16 *_load_short *_load_b16", loading<U16>());
  T.add("*_load_sshort *_load_i16 *_read_i16", loading<I16>());
  T.add("*_load_dword *_load_b32 *_read_b32", loading<U32>());
  T.add("*_load_dwordx2 *_load_b64 *_read_b64", loading<U32, 2>());
  T.add("*_load_dwordx3 *_load_b96 *_read_b96", loading<U32, 3>());
  T.add("*_load_dwordx4 *_load_b128 *_read_b128", loading<U32, 4>());
  T.add("*_read2_b32 *_load_2addr_b32", loading<U32>(bindLoadOfTwo));
  T.add("*_read2_b64 *_load_2addr_b64", loading<U32, 2>(bindLoadOfTwo));

  T.add("*_store_byte *_store_b8 *_write_b8", storing<uint8_t>());
  T.add("*_store_short *_store_b16 *_write_b16", storing<U16>());
  T.add("*_store_dword *_store_b32 *_write_b32", storing<U32>());
  T.add("*_store_dwordx2 *_store_b64 *_write_b64", storing<U32, 2>());
  T.add("*_store_dwordx3 *_store_b96 *_write_b96", storing<U32, 3>());
  T.add("*_store_dwordx4 *_store_b128 *_write_b128", storing<U32, 4>());
  T.add("*_write2_b32 *_store_2addr_b32", storing<U32>(bindStoreOfTwo));
  T.add("*_write2_b64 *_store_2addr_b64", storing<U32, 2>(bindStoreOfTwo));

  T.add("s_load_dword s_load_b32", loadingScalars<1>());
  T.add("s_load_dwordx2 s_load_b64", loadingScalars<2>());
  T.add("s_load_dwordx4 s_load_b128", loadingScalars<4>());
  T.add("s_load_dwordx8 s_load_b256", loadingScalars<8>());
  T.add("s_load_dwordx16 s_load_b512", loadingScalars<16>());
}
// clang-format on

} // namespace headroom::emulator
