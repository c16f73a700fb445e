#include "emulator/machine/wave_setup.h"

#include "emulator/machine/buffer.h"
#include "emulator/machine/global_memory.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;
using namespace llvm::amdhsa;

namespace headroom::emulator {

/// The bits of Word that Mask selects, moved down.
static uint32_t field(uint32_t Word, uint32_t Mask) {
  return (Word & Mask) >> std::countr_zero(Mask);
}

static bool isWave32(const Processor &Target, const kernel_descriptor_t &Descriptor) {
  return Target.has(Wave32) &&
         (Descriptor.kernel_code_properties & KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32) != 0;
}

WaveSetup::WaveSetup(const Launch &Parameters, const Processor &Target)
    : Parameters(Parameters), Target(Target), Descriptor(Parameters.Descriptor),
      LaneCount(isWave32(Target, Descriptor) ? 32 : 64),
      GridWidth(divideCeil(uint64_t{Parameters.Grid[0]}, Parameters.Workgroup[0])),
      GridHeight(divideCeil(uint64_t{Parameters.Grid[1]}, Parameters.Workgroup[1])) {
  std::fill_n(Scalars.begin(), sreg::Exec, PoisonWord);
  std::fill(&Scalars[sreg::Trap], Scalars.end(), PoisonWord);
  Scalars[sreg::M0] = PoisonWord;
  Scalars[sreg::EveryLane] = Scalars[sreg::EveryLane + 1] = ~0U;
  setUserRegisters();
  countRegisters();
  readMode();
}

unsigned WaveSetup::wavesPerWorkgroup() const {
  auto [Width, Height, Depth] = Parameters.Workgroup;
  return divideCeil(Width * Height * Depth, LaneCount);
}

ScratchPlace WaveSetup::scratchPlace(uint32_t Slot) const {
  if (!Parameters.Scratch)
    return {};
  uint64_t Offset = uint64_t{Slot} * Parameters.Scratch->SlotBytes;
  return {Parameters.Scratch->Address, Offset, Parameters.Scratch->Bytes.subspan(Offset)};
}

unsigned WaveSetup::preloadedWords() const {
  return field(Descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH);
}

uint64_t WaveSetup::entryAddress() const {
  // Such a kernel starts with code that loads the arguments where the firmware cannot.
  constexpr uint64_t FallbackBytes = 256;
  return Parameters.DescriptorAddress + Descriptor.kernel_code_entry_byte_offset +
         (preloadedWords() != 0 ? FallbackBytes : 0);
}

std::optional<Fault> WaveSetup::preloadArguments(GlobalMemory &Global) {
  unsigned Given =
      field(Descriptor.compute_pgm_rsrc2, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  unsigned Count = std::min(preloadedWords(), Given - std::min(Given, FirstPreloaded));
  uint64_t Address = Parameters.KernargAddress +
                     4 * field(Descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_OFFSET);
  std::span Bytes = std::as_writable_bytes(std::span(&Scalars[FirstPreloaded], Count));
  if (Count == 0 || Global.loadAcrossRegions(Address, Bytes) != GlobalMemory::Loaded::Refused)
    return std::nullopt;
  return Fault{.Pc = entryAddress(),
               .Instruction = "preloading of kernel arguments",
               .Address = Address,
               .Size = 4 * Count};
}

StringRef WaveSetup::unsupportedFeature() const {
  if (preloadedWords() != 0 && !Target.has(UnifiedRegisters))
    return "preloading of kernel arguments, which this processor lacks";
  if ((Descriptor.compute_pgm_rsrc1 & COMPUTE_PGM_RSRC1_GFX9_PLUS_FP16_OVFL) != 0)
    return "clamping of f16 overflow";
  return {};
}

void WaveSetup::setUserRegisters() {
  uint64_t ScratchQueueBase = scratchPlace(0).QueueBase;
  unsigned Next = 0;
  auto Offer = [&](uint32_t Property, uint64_t Value) {
    if ((Descriptor.kernel_code_properties & Property) == 0)
      return;
    Scalars[Next++] = Lo_32(Value);
    Scalars[Next++] = Hi_32(Value);
  };
  if ((Descriptor.kernel_code_properties &
       KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER) != 0)
    for (uint32_t Word : scratchDescriptor(Target, LaneCount, ScratchQueueBase))
      Scalars[Next++] = Word;
  Offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, Parameters.PacketAddress);
  Offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, Parameters.QueueAddress);
  Offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, Parameters.KernargAddress);
  Offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, Parameters.DispatchId);
  Offer(KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, ScratchQueueBase);
  if ((Descriptor.kernel_code_properties & KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE) !=
      0)
    Scalars[Next++] = alignTo(Parameters.PrivateSegmentSize, 4);
  FirstPreloaded = Next;
}

void WaveSetup::countRegisters() {
  bool Unified = Target.has(UnifiedRegisters);
  unsigned Granule = Unified || LaneCount == 32 ? 8 : 4;
  unsigned Total =
      (field(Descriptor.compute_pgm_rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) + 1) *
      Granule;
  VgprCount = std::min<unsigned>(Total, vreg::GeneralCount);
  if (Unified) {
    unsigned Split = field(Descriptor.compute_pgm_rsrc3, COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET);
    VgprCount = std::min(VgprCount, (Split + 1) * 4);
    AgprCount = std::min<unsigned>(Total - VgprCount, vreg::GeneralCount);
  } else if (Target.has(Accumulators)) {
    AgprCount = VgprCount;
  }
}

void WaveSetup::readMode() {
  // The fields for rounding and denormals lie as they do in the mode register.
  uint32_t Resources = Descriptor.compute_pgm_rsrc1;
  Mode = Resources >> COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT &
         (mode::Rounding | mode::KeepDenormals);
  if (Target.has(IeeeModeBits))
    Mode |=
        field(Resources, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP) * mode::ClampNaNToZero |
        field(Resources, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE) * mode::Ieee;
  else
    Mode |= mode::ClampNaNToZero;
}

void WaveSetup::setSystemRegisters(WaveState &Fresh, unsigned WaveCount,
                                   const ScratchPlace &Place) const {
  uint32_t Resources = Descriptor.compute_pgm_rsrc2;
  unsigned Next = field(Resources, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  auto Offer = [&](uint32_t Bit, uint32_t Value) {
    if ((Resources & Bit) != 0)
      Fresh.Scalars[Next++] = Value;
  };
  Offer(COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X, Fresh.Workgroup[0]);
  Offer(COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Y, Fresh.Workgroup[1]);
  Offer(COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z, Fresh.Workgroup[2]);
  uint32_t IsFirstWave = Fresh.FirstWorkItem == 0;
  Offer(COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO, IsFirstWave << 31 | WaveCount);
  if (Target.has(ArchitectedIds)) {
    Fresh.Scalars[sreg::Trap + 7] = Fresh.Workgroup[2] << 16 | (Fresh.Workgroup[1] & 0xffff);
    Fresh.Scalars[sreg::Trap + 8] = Fresh.FirstWorkItem / LaneCount << 25;
    Fresh.Scalars[sreg::Trap + 9] = Fresh.Workgroup[0];
  }
  if (Target.has(ArchitectedScratch))
    Fresh.setPair(sreg::FlatScratch, Place.QueueBase + Place.WaveOffset);
  else
    Offer(COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT, Place.WaveOffset);
}

void WaveSetup::setWorkItemIds(WaveState &Fresh, const std::array<uint32_t, 3> &Extent) const {
  unsigned Dimensions = std::min(
      field(Descriptor.compute_pgm_rsrc2, COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID) + 1, 3U);
  unsigned Registers = Target.has(PackedWorkItemIds) ? 1 : Dimensions;
  // Most workgroups have one dimension.
  if (Extent[1] * Extent[2] == 1) {
    std::fill_n(Fresh.Short.Of.begin(), Registers, Progression());
    Fresh.Short.Of[0] = {Fresh.FirstWorkItem, 1};
    return;
  }

  std::fill_n(Fresh.Vectors.begin(), Registers, Row{});
  Fresh.Short.Known = Fresh.Short.Unwritten &= EveryRegister << Registers;
  for (unsigned Lane = 0; Lane < LaneCount; ++Lane) {
    uint32_t Flat = Fresh.FirstWorkItem + Lane;
    std::array Ids = {Flat % Extent[0], Flat / Extent[0] % Extent[1], Flat / Extent[0] / Extent[1]};
    for (unsigned Dimension = 0; Dimension < Dimensions; ++Dimension) {
      unsigned Register = std::min(Dimension, Registers - 1);
      Fresh.Vectors[Register][Lane] |= Ids[Dimension] << 10 * (Dimension - Register);
    }
  }
}

void WaveSetup::start(WaveState &Fresh, const std::array<uint32_t, 3> &Extent,
                      uint32_t Slot) const {
  ScratchPlace Place = scratchPlace(Slot);
  Fresh.LaneCount = LaneCount;
  Fresh.EveryLane = maskTrailingOnes<uint64_t>(LaneCount);
  Fresh.VgprCount = VgprCount;

  uint32_t WorkItems = Extent[0] * Extent[1] * Extent[2];
  Fresh.Scalars = Scalars;
  Fresh.setPair(sreg::Exec,
                maskTrailingOnes<uint64_t>(std::min(LaneCount, WorkItems - Fresh.FirstWorkItem)));
  Fresh.Target = &Target;
  Fresh.FlatWorkgroup =
      (Fresh.Workgroup[2] * GridHeight + Fresh.Workgroup[1]) * GridWidth + Fresh.Workgroup[0];
  Fresh.WavesInWorkgroup = divideCeil(WorkItems, LaneCount);
  Fresh.Priority = 0;
  setSystemRegisters(Fresh, Fresh.WavesInWorkgroup, Place);

  static constexpr Row Poison = [] {
    Row Filled;
    Filled.fill(PoisonWord);
    return Filled;
  }();
  // Most get their rows only if the interpreter comes to run the wave.
  unsigned ShortCount = std::min(VgprCount, RegistersInSet);
  std::fill_n(Fresh.Short.Of.begin(), ShortCount, Progression{PoisonWord, 0});
  Fresh.Short.Known = Fresh.Short.Unwritten = EveryRegister >> (RegistersInSet - ShortCount);
  std::fill_n(&Fresh.Vectors[ShortCount], VgprCount - ShortCount, Poison);
  std::fill_n(&Fresh.Vectors[vreg::Accumulators], AgprCount, Poison);
  setWorkItemIds(Fresh, Extent);

  Fresh.setMode(Mode);
  Fresh.Observer = Parameters.Observer;
  Fresh.Sync = Parameters.Sync;
  Fresh.OnInterrupt = Parameters.OnInterrupt;
  Fresh.Stack.reset(LaneCount, Parameters.PrivateSegmentSize, Target.MaxWaveScratch / LaneCount,
                    Place);
}

} // namespace headroom::emulator
