using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Bhv.Interop;

namespace Bhv
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Chosen agents, boards and groups as portable bytes for another world. This world stays as it is.
        /// </summary>
        public byte[] SaveAgents(
            ReadOnlySpan<Agent> agents, TransferOptions options = TransferOptions.None,
            ReadOnlySpan<BoardId> boards = default, ReadOnlySpan<GroupId> groups = default)
        {
            using Access world = EnterAlone();
            using var stream = new MemoryStream();
            var writer = new SaveWriter(stream);
            using var user = new CallData(writer);
            fixed (Agent* agent = &agents.Start())
            fixed (BoardId* board = &boards.Start())
            fixed (GroupId* group = &groups.Start())
            {
                var plain = new NativeTransferSaveOptions
                {
                    Size = (nuint)sizeof(NativeTransferSaveOptions),
                    Boards = board,
                    Groups = group,
                    BoardCount = boards.Length,
                    GroupCount = groups.Length,
                    Flags = options,
                };
                writer.Check(world,
                    Native.bhv_transfer_save(world, agent, agents.Length, &plain, Callbacks.Write, user.Pointer));
            }
            return stream.ToArray();
        }

        /// <summary>
        /// Removes what <see cref="SaveAgents"/> has saved. It cancels the actions, but runs no <c>exit</c> block.
        /// </summary>
        public void RemoveAgents(ReadOnlySpan<byte> saved)
        {
            using Access world = EnterAlone();
            Runs.ExpectEvents();
            fixed (byte* bytes = &saved.Start())
            {
                world.Check(Native.bhv_transfer_remove(world, bytes, (nuint)saved.Length));
            }
        }

        /// <summary>
        /// Adds the agents of a transfer, and gives its items their new handles. Their actions start again.
        /// </summary>
        /// <param name="transfer">With a row for each agent that is inside.</param>
        /// <param name="onReset">As for <see cref="Load"/>.</param>
        /// <param name="sameClock">The two worlds share a clock, so the time on the way counts for timers.</param>
        /// <param name="oldProgram">
        /// The program that may have saved a transfer without bytecode, if the world runs another.
        /// </param>
        public void LoadAgents(
            Transfer transfer, Action<Reset>? onReset = null, bool sameClock = false, BhvProgram? oldProgram = null)
        {
            var change = new StateChange(null);
            using (Access world = EnterAlone())
            using (var user = new CallData(change))
            {
                NativeTransferItem[] plain = transfer.Items.Select(item => item.Plain).ToArray();
                oldProgram?.Handle.Retain();
                var options = new NativeTransferLoadOptions
                {
                    Size = (nuint)sizeof(NativeTransferLoadOptions),
                    OnReset = onReset == null ? IntPtr.Zero : Callbacks.Reset,
                    User = user.Pointer,
                    OldProgram = oldProgram?.Handle.DangerousGetHandle() ?? IntPtr.Zero,
                    Flags = sameClock ? 8u : 0u,
                };
                Runs.ExpectEvents();
                fixed (byte* bytes = transfer.Bytes)
                fixed (NativeTransferItem* items = plain)
                {
                    ErrorCode code = Native.bhv_transfer_load(world, bytes, (nuint)transfer.Bytes.Length, items,
                        plain.Length, &options);
                    oldProgram?.Handle.DangerousRelease();
                    world.Check(code);
                }
                for (int index = 0; index < plain.Length; ++index) transfer.Items[index].Handle = plain[index].Handle;
            }
            change.Tell(onReset);
        }

        /// <summary>
        /// Wherever the world holds an item's old handle, gives it the new one, as when agents have come back.
        /// </summary>
        public void Redirect(IEnumerable<TransferItem> items)
        {
            NativeTransferItem[] plain = items.Select(item => item.Plain).ToArray();
            using Access world = EnterAlone();
            fixed (NativeTransferItem* first = plain)
            {
                world.Check(Native.bhv_transfer_redirect(world, first, plain.Length));
            }
        }
    }
}
