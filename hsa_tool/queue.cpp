#include "hsa_tool/queue.h"

#include "code_object/region_name.h"
#include "launch/fault_text.h"
#include "launch/overflow_text.h"
#include "support/ending.h"
#include "support/message.h"
#include "support/size.h"

using namespace llvm;

namespace headroom::hsa_tool {

void Queue::fail(const Twine &Report) const { endProcess(Report, {.FollowUp = BeforeEnd}); }

void Queue::onPackets(const void *Packets, uint64_t Count, uint64_t FirstId, void *Context,
                      hsa_amd_queue_intercept_packet_writer Write) {
  for (const Packet &Each : ArrayRef(static_cast<const Packet *>(Packets), Count))
    if ((Each.header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH)
      static_cast<Queue *>(Context)->send(Each, FirstId, Write);
    else
      Write(&Each, 1);
}

void Queue::send(Packet Sent, uint64_t Id, hsa_amd_queue_intercept_packet_writer Write) {
  auto [Code, HasOtherImages] = Known.find(Shared, Owner, Sent.kernel_object);
  if (!Code)
    return Write(&Sent, 1);
  Expected<Launch> Planned = Code->prepare(Sent, HasOtherImages, IsDeep);
  if (!Planned)
    fail(toMessage(Planned.takeError()));
  if (!isHipsOwnKernel(Planned->Kernel->Info.Name)) {
    std::scoped_lock Lock(Mutex);
    LastKernel = Code;
    Last = *Planned;
  }
  if (!Shared.timesKernels())
    return Write(&Sent, 1);
  Expected<std::array<Packet, 3>> Timed = Times.bracket(Sent, Id, std::move(Code), *Planned);
  if (!Timed)
    fail(toMessage(Timed.takeError()));
  Write(Timed->data(), Timed->size());
}

std::string Queue::describeLastLaunch() {
  std::scoped_lock Lock(Mutex);
  std::shared_ptr<Kernel> StillLoaded = LastKernel.lock();
  if (!StillLoaded)
    return "";
  std::string Text = "\n  launched last on that queue: " + Last.Kernel->describe() +
                     Last.kernelLine() + suspectStack(Last);
  return Last.Scratch.Bytes ? Text + "\n  its stacks take " + describeSize(Last.Scratch.Bytes)
                            : Text;
}

void Queue::onError(hsa_status_t Status, hsa_queue_t *Source, void *Context) {
  auto &Self = *static_cast<Queue *>(Context);
  for (const std::shared_ptr<Kernel> &Each : Self.Known.kernels())
    if (std::optional<std::string> Stopped = Each->explainOverflow())
      Self.fail(*Stopped);

  std::string Text =
      "queue error on " + Self.Owner.Name.describe() + ": " + Self.Shared.Hsa.describe(Status) +
      Self.describeLastLaunch() +
      (Status == HSA_STATUS_ERROR_OUT_OF_RESOURCES
           ? "\n  lower LIBOMPTARGET_STACK_SIZE, use fewer streams, or free some device memory"
           : "\n  for the line and the cause, build with -g and run with HEADROOM_GPU=software");
  if (!Self.Client.Callback)
    Self.fail(Text);
  // The client may know more, or go on without the queue.
  flushStdoutIfFree();
  tellUser(Text);
  Self.Client.Callback(Status, Source, Self.Client.Context);
}

void Queue::onKernelEnd(const diagnostics::KernelReport &Report, void *Context) {
  if (!Report.Failure && !Report.Refusal)
    return;
  auto &Self = *static_cast<Queue *>(Context);
  for (const std::shared_ptr<Kernel> &Each : Self.Known.kernels())
    if (std::optional<Launch> Failed = Each->recall(*Report.Packet))
      Self.fail(explainKernelFailure(*Failed, Report, /*Variable=*/""));
  Self.fail("a kernel that Headroom could not read has failed on " + Self.Owner.Name.describe() +
            "\n  " + (Report.Failure ? Report.Failure->Summary : Report.Refusal));
}

} // namespace headroom::hsa_tool
