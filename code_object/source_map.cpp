#include "code_object/source_map.h"

#include "code_object/elf_file.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace headroom {

using DebugSections = StringMap<std::unique_ptr<MemoryBuffer>>;

static DebugSections findDebugSections(const Image &Code) {
  DebugSections Sections;
  ElfFile File = cantFail(openElf(Code.bytes()));
  for (const ElfFile::Elf_Shdr &Section : cantFail(File.sections())) {
    std::optional<StringRef> Name = expectedToStdOptional(File.getSectionName(Section));
    std::optional Bytes = expectedToStdOptional(File.getSectionContents(Section));
    if (Name && Bytes && Name->starts_with(".debug_") && !(Section.sh_flags & ELF::SHF_COMPRESSED))
      Sections[Name->drop_front()] =
          MemoryBuffer::getMemBuffer(toStringRef(*Bytes), "", /*RequiresNullTerminator=*/false);
  }
  return Sections;
}

/// Writes each frame's function, file and line, every one followed by a null character.
static void writeFrames(const DebugSections &Sections, uint64_t Address, raw_ostream &Out) {
  std::unique_ptr<DWARFContext> Context = DWARFContext::create(
      Sections, sizeof(uint64_t), /*isLittleEndian=*/true, consumeError, consumeError);
  DIInliningInfo Inlined = Context->getInliningInfoForAddress(
      {Address, object::SectionedAddress::UndefSection},
      {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, DINameKind::LinkageName});

  auto Known = [](StringRef Name) { return Name == DILineInfo::BadString ? "" : Name; };
  for (uint32_t Index = 0; Index < Inlined.getNumberOfFrames(); ++Index) {
    const DILineInfo &Frame = Inlined.getFrame(Index);
    Out << Known(Frame.FunctionName) << '\0' << Known(Frame.FileName) << '\0' << Frame.Line << '\0';
  }
}

/// Returns what Work wrote. LLVM's DWARF reader crashes on some corrupt input, and must not take
/// the report that it was to adorn down with it.
static std::string outputOfChild(function_ref<void(raw_ostream &)> Work) {
  constexpr unsigned PatienceSeconds = 20;
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return {};
  pid_t Child = fork();
  if (Child == 0) {
    prctl(PR_SET_DUMPABLE, 0);
    for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGALRM})
      std::signal(Signal, SIG_DFL);
    alarm(PatienceSeconds);
    raw_fd_ostream Out(Pipe[1], /*shouldClose=*/false);
    Work(Out);
    Out.flush();
    _exit(0);
  }

  close(Pipe[1]);
  SmallString<256> Output;
  consumeError(sys::fs::readNativeFileToEOF(Pipe[0], Output));
  close(Pipe[0]);
  if (Child > 0)
    waitpid(Child, nullptr, 0);
  return Output.str().str();
}

std::vector<SourceFrame> SourceMap::framesAt(uint64_t Address) const {
  const Symbol *Outermost = Code.functionAt(Address);
  if (!Outermost)
    return {};

  std::string Written;
  if (DebugSections Sections = findDebugSections(Code); !Sections.empty())
    Written = outputOfChild([&](raw_ostream &Out) { writeFrames(Sections, Address, Out); });
  SmallVector<StringRef> Fields;
  StringRef(Written).split(Fields, '\0');

  std::vector<SourceFrame> Frames;
  for (ArrayRef<StringRef> Next = Fields; Next.size() > 3; Next = Next.drop_front(3)) {
    Frames.push_back({demangle(Next[0].empty() ? Outermost->Name : Next[0]), Next[1].str()});
    to_integer(Next[2], Frames.back().Line);
  }
  if (Frames.empty())
    Frames.push_back({demangle(Outermost->Name)});
  return Frames;
}

} // namespace headroom
