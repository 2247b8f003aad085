using System;
using System.IO;
using Bhv.Interop;

namespace Bhv
{
    public sealed unsafe partial class World
    {
        /// <summary>
        /// The whole world and its bytecode as portable bytes, without the bindings and the game's own data.
        /// </summary>
        public byte[] Save()
        {
            using var stream = new MemoryStream();
            Save(stream);
            return stream.ToArray();
        }

        /// <summary>Writes those bytes to a stream.</summary>
        public void Save(Stream stream)
        {
            using Access world = EnterAlone();
            var writer = new SaveWriter(stream ?? throw new ArgumentNullException(nameof(stream)));
            using var user = new CallData(writer);
            writer.Check(world, Native.bhv_save(world, Callbacks.Write, user.Pointer));
        }

        /// <summary>
        /// Replaces the world's state with a save, which may be that of another version of the program. Bind first. The
        /// running actions are cancelled, and the saved ones start again in their agents' next turns.
        /// </summary>
        /// <param name="save">The bytes, which need not be trusted.</param>
        /// <param name="onReset">
        /// Is told what did not fit the program. Without it, a load that would lose data fails.
        /// </param>
        public void Load(ReadOnlySpan<byte> save, Action<Reset>? onReset = null)
        {
            var change = new StateChange(null);
            using (Access world = EnterAlone())
            using (var user = new CallData(change))
            {
                Runs.ExpectEvents();
                fixed (byte* bytes = &save.Start())
                {
                    IntPtr note = onReset == null ? IntPtr.Zero : Callbacks.Reset;
                    world.Check(Native.bhv_load(world, bytes, (nuint)save.Length, note, user.Pointer));
                }
            }
            change.Tell(onReset);
        }

        /// <summary>Copies the world's state into a checkpoint, and reuses the memory that this has.</summary>
        public void Take(Checkpoint checkpoint)
        {
            using Access world = EnterAlone();
            world.Check(checkpoint.TakeFrom(world, _program.Handle));
        }

        /// <summary>
        /// Goes back to a checkpoint of the same program. Actions are treated as in <see cref="Load"/>.
        /// </summary>
        public void Restore(Checkpoint checkpoint)
        {
            using Access world = EnterAlone();
            Runs.ExpectEvents();
            world.Check(checkpoint.RestoreTo(world));
        }

        /// <summary>
        /// A hash of the state that decides what agents will do. For one .bhc it is the same on every platform.
        /// </summary>
        public ulong GetStateHash()
        {
            using Access world = EnterAlone();
            world.Check(Native.bhv_hash(world, out ulong hash));
            return hash;
        }

        /// <summary>
        /// Makes the world run another program. The state, the bindings and the running actions that still fit are
        /// kept. If it fails, the old program goes on. The ids that the game holds are not translated, also those in
        /// the arguments of a running method: see <see cref="BhvProgram"/>.
        /// </summary>
        /// <param name="program">The new program. It cannot change an enum that the game uses as a C# enum.</param>
        /// <param name="onReset">As for <see cref="Load"/>.</param>
        /// <param name="bind">Binds what the new program adds or changes.</param>
        public void Reload(BhvProgram program, Action<Reset>? onReset = null, Action<World>? bind = null)
        {
            StateChange change;
            using (Access world = EnterAlone()) change = Reload(world, program, onReset != null, bind);
            change.Tell(onReset);
        }

        internal StateChange Reload(Access world, BhvProgram program, bool allowsLoss, Action<World>? bind)
        {
            (program ?? throw new ArgumentNullException(nameof(program))).CheckNotDisposed();
            CheckEnumsOf(program);
            var change = new StateChange(() => bind?.Invoke(this));
            using var user = new CallData(change);
            var options = new NativeReloadOptions
            {
                Size = (nuint)sizeof(NativeReloadOptions),
                User = user.Pointer,
                OnBind = Callbacks.Bind,
                OnReset = allowsLoss ? Callbacks.Reset : IntPtr.Zero,
            };
            program.Handle.Retain();
            _bindings.BeginReload();
            _incoming = program;
            ErrorCode code = Native.bhv_reload(world, program.Handle, &options);
            _incoming = null;
            // An action that the new program lacks has its last cancels now, and then loses its binding.
            if (code == ErrorCode.None) Runs.TakeEvents();
            _bindings.EndReload(code == ErrorCode.None ? program.Declarations : null);
            (code == ErrorCode.None ? _program : program).Handle.DangerousRelease();
            change.Check(world, code);
            _program = program;
            return change;
        }
    }
}
