using System;
using System.Collections.Generic;
using System.Linq;
using Bhv.Interop;

namespace Bhv
{
    // Starts, resumes and cancels the async actions of a world. They run only from here, never inside the runtime and
    // never inside each other, so they may use the world freely.
    internal sealed class RunScheduler
    {
        private readonly World _world;
        private readonly Listeners _listeners;
        private readonly Dictionary<Agent, RunState> _firstByAgent = new();
        private readonly RunTimers _timers = new();

        // A run that ends stays in these, so each entry has the version that it is for.
        private readonly Queue<(RunState Run, int Version)> _forNextTick = new();
        private readonly Queue<(RunState Run, int Version)> _ready = new();
        private readonly Queue<(RunState Run, int Version)> _cancelled = new();

        private Ticket[] _succeeded = new Ticket[16];
        private int _succeededCount;
        private bool _expectsEvents;

        // The sum of all ticks. Unlike the world's clock, it includes the tick that is about to begin.
        private long _now;

        public RunScheduler(World world, Listeners listeners) => (_world, _listeners) = (world, listeners);

        public RunState? Current { get; private set; }

        public void ExpectEvents() => _expectsEvents = true;

        // Resumes the runs that wait for the next tick, and then those whose time has come.
        public void Advance(Duration length)
        {
            _now = Later(length.Microseconds);
            while (_forNextTick.Count > 0) _ready.Enqueue(_forNextTick.Dequeue());
            while (_timers.TakeDue(_now) is { } run) _ready.Enqueue((run, run.Version));
            Settle();
        }

        // A method can cancel runs, so that is looked for before each next one goes on.
        public void Settle()
        {
            while (true)
            {
                if (_expectsEvents) TakeEvents();
                bool isCancel = _cancelled.TryDequeue(out var next);
                if (!isCancel && !_ready.TryDequeue(out next)) break;
                if (next.Run.Version != next.Version) continue;
                Current = next.Run;
                if (isCancel) Current.Cancel();
                else Current.Step();
                Current = null;
            }
            if (_succeededCount == 0) return;
            _world.Finish(_succeeded.AsSpan(0, _succeededCount), Answer.Success);
            _succeededCount = 0;
        }

        public void CancelAll()
        {
            foreach (RunState first in _firstByAgent.OrderBy(each => each.Key.Value).Select(each => each.Value))
            {
                for (RunState? run = first; run != null; run = run.NextOfAgent) _cancelled.Enqueue((run, run.Version));
            }
            Settle();
        }

        public void WakeAfter(RunState run, long microseconds)
        {
            if (microseconds <= 0) _forNextTick.Enqueue((run, run.Version));
            else _timers.Add(run, Later(microseconds));
        }

        public void SucceedSoon(Ticket ticket)
        {
            if (_succeededCount == _succeeded.Length) Array.Resize(ref _succeeded, 2 * _succeededCount);
            _succeeded[_succeededCount++] = ticket;
        }

        public void SetRow(Agent agent, int row)
        {
            for (RunState? run = FirstOf(agent); run != null; run = run.NextOfAgent)
                run.Ticket = new(agent, run.Ticket.Number, row);
        }

        public void Remove(RunState run)
        {
            _timers.Remove(run);
            Agent agent = run.Ticket.Agent;
            _firstByAgent.Remove(agent, out RunState? first);
            RunState? rest = first == run ? run.NextOfAgent : first;
            for (RunState? each = rest; each != null; each = each.NextOfAgent)
            {
                if (each.NextOfAgent == run) each.NextOfAgent = run.NextOfAgent;
            }
            if (rest != null) _firstByAgent.Add(agent, rest);
            run.NextOfAgent = null;
        }

        public unsafe void TakeEvents()
        {
            _expectsEvents = false;
            foreach (AsyncBinding binding in _world.AsyncBindings)
            {
                using World.Access world = _world.Enter();
                NativeEvents events;
                ErrorCode code = Native.bhv_take_events(world, binding.Action.Id, &events);
                if (code != ErrorCode.None)
                    _listeners.Report($"taking the events of `{binding.Action.Found.Name}`", world.Error(code));
                foreach (Ticket ticket in new Span<Ticket>(events.Cancels, events.CancelCount))
                {
                    RunState? run = FirstOf(ticket.Agent);
                    while (run != null && run.Ticket != ticket) run = run.NextOfAgent;
                    if (run != null) _cancelled.Enqueue((run, run.Version));
                }
                for (int index = 0; index < events.StartCount; ++index)
                {
                    RunState run = binding.MakeRun(events.Starts[index],
                        events.Arguments + index * binding.Action.Arguments.Count);
                    run.NextOfAgent = FirstOf(run.Ticket.Agent);
                    _firstByAgent[run.Ticket.Agent] = run;
                    _ready.Enqueue((run, run.Version));
                }
            }
        }

        private long Later(long microseconds) =>
            microseconds > long.MaxValue - _now ? long.MaxValue : _now + microseconds;

        private RunState? FirstOf(Agent agent) =>
            _firstByAgent.TryGetValue(agent, out RunState? run) ? run : null;
    }
}
