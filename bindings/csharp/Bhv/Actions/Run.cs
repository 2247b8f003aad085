using System;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Bhv
{
    /// <summary>
    /// One run of an async action. Its waits resume inside the world's calls, on their thread and in an order that
    /// depends on nothing else. When the run is cancelled, they throw <see cref="OperationCanceledException"/>.
    /// </summary>
    public readonly struct Run
    {
        private readonly RunState? _state;
        private readonly int _version;

        internal Run(RunState state) => (_state, _version) = (state, state.Version);

        /// <summary>The agent's world.</summary>
        public World World => State.World;

        /// <summary>Whose run it is.</summary>
        public Agent Agent => State.Ticket.Agent;

        /// <summary>
        /// The agent's index in the inputs. It follows <see cref="World.SetRow"/>, and stays after a despawn.
        /// </summary>
        public int Row => State.Ticket.Row;

        /// <summary>Whether the run has been cancelled, or has ended.</summary>
        public bool IsCancelled => HasEnded || _state!.IsCancelled;

        /// <summary>
        /// Is cancelled when the run ends in any way, for the tasks that the method starts. It allocates. Read it
        /// on the world's thread, and give other threads the token instead of the run.
        /// </summary>
        public CancellationToken Token => HasEnded ? new(true) : _state!.Token;

        internal RunState State => HasEnded ? throw new InvalidOperationException("this run has ended") : _state!;

        private bool HasEnded => _state?.Version != _version;

        /// <summary>Waits until the next tick begins.</summary>
        public Wait NextTick() => new(this, 0, throws: true);

        /// <summary>Waits for the first later tick that brings the world's clock at least this far ahead.</summary>
        public Wait Delay(Duration time) => new(this, time.Microseconds, throws: true);

        /// <summary>
        /// As <see cref="NextTick"/>, but a cancel gives false. That is much faster, and makes no garbage.
        /// </summary>
        public Wait TryNextTick() => new(this, 0, throws: false);

        /// <summary>As <see cref="Delay"/>, but a cancel gives false.</summary>
        public Wait TryDelay(Duration time) => new(this, time.Microseconds, throws: false);

        /// <summary>
        /// Waits for the first tick in which the task has ended. A cancel of the run does not wait for it.
        /// </summary>
        public async ActionTask Wait(Task task)
        {
            while (!task.IsCompleted) await NextTick();
            task.GetAwaiter().GetResult();
        }

        /// <summary>The same for a task with a result.</summary>
        public async ActionTask<T> Wait<T>(Task<T> task)
        {
            while (!task.IsCompleted) await NextTick();
            return task.GetAwaiter().GetResult();
        }
    }

    /// <summary>One of a run's waits, to be awaited. It gives true unless the run was cancelled.</summary>
    public readonly struct Wait : IAwaitedThroughRun
    {
        internal const string WrongMethod = "only a method that returns an ActionTask can wait in a run";

        private readonly Run _run;
        private readonly long _microseconds;
        private readonly bool _throws;

        internal Wait(Run run, long microseconds, bool throws) =>
            (_run, _microseconds, _throws) = (run, microseconds, throws);

        /// <summary>For <c>await</c>.</summary>
        public bool IsCompleted => _run.State.BeginWait();

        /// <summary>For <c>await</c>.</summary>
        public Wait GetAwaiter() => this;

        /// <summary>For <c>await</c>.</summary>
        public bool GetResult() => _run.State.EndWait(_throws);

        // An ordinary async method has come here. It goes on at once, and GetResult throws.
        void INotifyCompletion.OnCompleted(Action continuation) => continuation();

        void IAwaitedThroughRun.Suspend(ActionFrame frame) => _run.State.Suspend(frame, _microseconds);
    }
}
