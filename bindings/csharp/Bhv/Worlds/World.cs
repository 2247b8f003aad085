using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Threading;
using Bhv.Interop;

namespace Bhv
{
    /// <summary>
    /// Holds agents, their shared data, a clock and the game's bindings. One thread at a time may use it. A call that
    /// fails throws <see cref="BhvException"/>, or <see cref="ObjectDisposedException"/> after <see cref="Dispose"/>.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly Listeners _listeners = new();
        private readonly BindingTable _bindings = new();
        private readonly UserData _userData;
        private BhvProgram _program;
        private BhvProgram? _incoming;
        private IntPtr _handle;
        private int _thread;
        private int _depth;

        /// <summary>Creates a world without agents.</summary>
        /// <param name="program">What it runs. The world keeps it alive.</param>
        /// <param name="seed">Decides all random numbers.</param>
        /// <param name="budget">The most steps of one turn, or 0 for 10,000,000.</param>
        /// <param name="memoryLimit">In bytes, or 0 for 1 GiB.</param>
        public World(BhvProgram program, ulong seed = 0, long budget = 0, ulong memoryLimit = 0)
        {
            _program = program ?? throw new ArgumentNullException(nameof(program));
            program.CheckNotDisposed();
            Runs = new RunScheduler(this, _listeners);
            _userData = new UserData(_listeners);
            var options = new NativeWorldOptions
            {
                Size = (nuint)sizeof(NativeWorldOptions),
                Seed = seed,
                Budget = budget,
                User = _userData.Pointer,
                OnLog = Callbacks.Log,
                OnFault = Callbacks.Fault,
                OnDrop = Callbacks.Drop,
                MemoryLimit = (nuint)memoryLimit,
            };
            NativeError error;
            ErrorCode code = Native.bhv_world_create(program.Handle, &options, out IntPtr handle, &error);
            if (code != ErrorCode.None) _userData.Dispose();
            NativeError.Check(code, &error);
            program.Handle.Retain();
            _handle = handle;
        }

        /// <summary>Frees a world that the game has forgotten. It runs none of the game's code.</summary>
        ~World()
        {
            if (_handle != IntPtr.Zero) Destroy();
        }

        /// <summary>A line from <c>log</c>.</summary>
        public event Action<Agent, string>? Logged
        {
            add => _listeners.Logged += value;
            remove => _listeners.Logged -= value;
        }

        /// <summary>A fault has stopped an agent. Without a handler, <see cref="Tick"/> throws.</summary>
        public event Action<Fault>? Faulted
        {
            add => _listeners.Faulted += value;
            remove => _listeners.Faulted -= value;
        }

        /// <summary>
        /// An action or a function has thrown. The agent's fault follows, unless a <c>try</c> catches it or the agent
        /// leaves the action first. Without a handler, such an exception is written to <see cref="Console.Error"/>.
        /// </summary>
        public event Action<Agent, Exception>? Threw
        {
            add => _listeners.Threw += value;
            remove => _listeners.Threw -= value;
        }

        /// <summary>
        /// The named message was pushed out of a full mailbox. Without a handler, <see cref="Tick"/> throws.
        /// </summary>
        public event Action<Agent, string>? Dropped
        {
            add => _listeners.Dropped += value;
            remove => _listeners.Dropped -= value;
        }

        /// <summary>What the world runs now. While the game binds for a reload, that is the new program.</summary>
        public BhvProgram Program =>
            _incoming != null && Native.bhv_world_program(_handle) == _incoming.Handle.DangerousGetHandle()
                ? _incoming
                : _program;

        /// <summary>The world's clock.</summary>
        public Duration Now
        {
            get
            {
                using Access world = Enter();
                return Duration.FromMicroseconds(Native.bhv_now(world));
            }
        }

        /// <summary>How many ticks have begun.</summary>
        public long TickCount
        {
            get
            {
                using Access world = Enter();
                return (long)Native.bhv_tick_count(world);
            }
        }

        /// <summary>The length of the latest tick, or of the one that is running.</summary>
        public Duration DeltaTime { get; private set; }

        internal RunScheduler Runs { get; }

        internal Listeners Listeners => _listeners;

        // The runtime does not expect a call from a router, and would not refuse it.
        internal bool IsRouting { get; set; }

        internal List<DebugLink> Links { get; } = new();

        /// <summary>
        /// Resumes the async actions that are due, gives every agent its turn, and then cancels and starts async
        /// actions.
        /// </summary>
        /// <exception cref="BhvException">
        /// With <see cref="ErrorCode.Unhandled"/> the tick is complete, and the game may go on. An event between two
        /// ticks is reported by the next one.
        /// </exception>
        public void Tick(Duration length)
        {
            if (length.Microseconds < 0)
                throw new BhvException(ErrorCode.Argument, "a tick cannot have a negative length");
            using (Access world = EnterAlone())
            {
                DeltaTime = length;
                Runs.Advance(length);
                Runs.ExpectEvents();
                world.Check(Native.bhv_tick(world, length.Microseconds));
                _listeners.PrintUnseen();
                _listeners.ForgetOldCauses(this);
            }
            _listeners.ThrowUnhandled();
        }

        /// <summary>
        /// Cancels every running action, closes the debug links and frees the world. No <c>exit</c> block runs.
        /// </summary>
        /// <exception cref="BhvException">
        /// It was called from a callback or an action, or a cancelled action has thrown.
        /// </exception>
        public void Dispose()
        {
            if (_handle == IntPtr.Zero) return;
            using (EnterAlone())
            {
                _listeners.ForgetUnhandled();
                Runs.CancelAll();
                Destroy();
            }
            GC.SuppressFinalize(this);
            _listeners.PrintUnseen();
            _listeners.ThrowUnhandled();
        }

        // Every call begins with this. It also keeps the finalizer away until the call has ended.
        internal Access Enter()
        {
            int thread = Environment.CurrentManagedThreadId;
            if (_thread != thread && Interlocked.CompareExchange(ref _thread, thread, 0) != 0)
                throw new BhvException(ErrorCode.Busy, "another thread is using this world");
            if (IsRouting) throw new BhvException(ErrorCode.Busy, "a router cannot use the world");
            ++_depth;
            if (_handle != IntPtr.Zero) return new Access(this);
            Leave();
            throw new ObjectDisposedException(nameof(World));
        }

        // For a call that can end or start actions. Their async methods hear of it when the outermost call ends.
        internal Access EnterToChange()
        {
            Access access = Enter();
            Runs.ExpectEvents();
            return access;
        }

        internal Access EnterAlone([CallerMemberName] string caller = "")
        {
            Access access = Enter();
            if (_depth == 1) return access;
            Leave();
            throw new BhvException(ErrorCode.Busy, $"{caller} cannot be called from a callback or an action");
        }

        // An independent callback must use the pointer that it is given.
        internal IntPtr SwapHandle(IntPtr handle)
        {
            (handle, _handle) = (_handle, handle);
            return handle;
        }

        private void Leave()
        {
            try
            {
                if (_depth == 1 && _handle != IntPtr.Zero) Runs.Settle();
            }
            finally
            {
                if (--_depth == 0) Volatile.Write(ref _thread, 0);
            }
        }

        private void Destroy()
        {
            while (Links.Count > 0) Links[^1].Close();
            ErrorCode code = Native.bhv_world_destroy(_handle);
            Debug.Assert(code == ErrorCode.None);
            _handle = IntPtr.Zero;
            _bindings.ReleaseAll();
            _userData.Dispose();
            _program.Handle.DangerousRelease();
        }

        internal readonly ref struct Access
        {
            private readonly World _world;

            public Access(World world) => _world = world;

            public static implicit operator IntPtr(Access access) => access._world._handle;

            public void Check(ErrorCode code)
            {
                if (code != ErrorCode.None) throw Error(code);
            }

            public BhvException Error(ErrorCode code) => new(code, Native.Text(Native.bhv_world_error(this)));

            public void Dispose() => _world.Leave();
        }
    }
}
