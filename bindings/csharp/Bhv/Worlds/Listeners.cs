using System;
using System.Collections.Generic;
using System.Linq;
using Bhv.Interop;

namespace Bhv
{
    /// <summary>What stopped an agent.</summary>
    public sealed class Fault
    {
        internal Fault(Agent agent, string name, string? location, Exception? exception) =>
            (Agent, Name, Location, Exception) = (agent, name, location, exception);

        /// <summary>The agent, which <see cref="World.Restart"/> can bring back.</summary>
        public Agent Agent { get; }

        /// <summary>Such as "divide-by-zero", or "game" after an exception.</summary>
        public string Name { get; }

        /// <summary>Like "camp.bhv:21:14", if it is known.</summary>
        public string? Location { get; }

        /// <summary>What the game's action or function threw.</summary>
        public Exception? Exception { get; }

        /// <inheritdoc/>
        public override string ToString() =>
            $"{Agent} stopped with the fault `{Name}`{(Location == null ? "" : " at " + Location)}" +
            (Exception == null ? "" : ": " + Exception.Message);
    }

    // Passes a world's logs, faults and drops to the game, and keeps what has no handler for the end of the tick.
    internal sealed class Listeners
    {
        private readonly Dictionary<Agent, Exception> _causes = new();
        private readonly HashSet<(Agent Agent, Exception Cause)> _unseen = new();
        private int _causesBeforeSweep = 1;
        private Func<string>? _describeUnhandled;
        private Exception? _unhandledCause;
        private int _unhandledCount;

        public Action<Agent, string>? Logged { get; set; }

        public Action<Fault>? Faulted { get; set; }

        public Action<Agent, string>? Dropped { get; set; }

        public Action<Agent, Exception>? Threw { get; set; }

        // An action or a function has thrown, so a `game` fault may follow.
        public void OnThrow(Agent agent, Exception cause, bool leadsToFault = true)
        {
            if (leadsToFault) _causes[agent] = cause;
            if (Threw == null) _unseen.Add((agent, cause));
            try
            {
                Threw?.Invoke(agent, cause);
            }
            catch (Exception exception)
            {
                Report("a handler of Threw", exception);
            }
        }

        // After the turns, and when the world ends. An exception gives no fault if a `try` catches it, or if the agent
        // leaves the action first.
        public void PrintUnseen()
        {
            if (_unseen.Count == 0) return;
            var unseen = _unseen.ToArray();
            _unseen.Clear();
            foreach (var (agent, cause) in unseen)
                Console.Error.WriteLine($"bhv: the game's code has thrown for {agent}: {cause}");
        }

        // A fault that a `try` has caught leaves its cause here, also when the agent is gone.
        public void ForgetOldCauses(World world)
        {
            if (_causes.Count < _causesBeforeSweep) return;
            foreach (Agent agent in _causes.Keys.ToArray())
            {
                if (!world.IsAlive(agent)) _causes.Remove(agent);
            }
            _causesBeforeSweep = 2 * _causes.Count + 1;
        }

        public void OnLog(Agent agent, IntPtr text)
        {
            try
            {
                Logged?.Invoke(agent, Native.Text(text));
            }
            catch (Exception exception)
            {
                Report("a handler of Logged", exception);
            }
        }

        public void OnDrop(Agent agent, IntPtr name)
        {
            try
            {
                string message = Native.Text(name);
                if (Dropped != null) Dropped(agent, message);
                else Keep(() => $"{agent} dropped the message `{message}`, because its mailbox is full", null);
            }
            catch (Exception exception)
            {
                Report("a handler of Dropped", exception);
            }
        }

        public void OnFault(NativeFault plain)
        {
            try
            {
                string name = Native.Text(plain.Name);
                string? location = plain.File == IntPtr.Zero
                    ? null
                    : $"{Native.Text(plain.File)}:{plain.Line}:{plain.Column}";
                _causes.Remove(plain.Agent, out Exception? cause);
                if (name == "game" && cause != null) _unseen.Remove((plain.Agent, cause));
                var fault = new Fault(plain.Agent, name, location, name == "game" ? cause : null);
                if (Faulted != null) Faulted(fault);
                else Keep(fault.ToString, fault.Exception);
            }
            catch (Exception exception)
            {
                Report("a handler of Faulted", exception);
            }
        }

        // For an exception that can stop no agent.
        public void Report(string source, Exception exception) =>
            Keep(() => $"{source} has thrown: {exception.Message}", exception);

        public void ThrowUnhandled()
        {
            if (_describeUnhandled == null) return;
            var (describe, cause, others) = (_describeUnhandled, _unhandledCause, _unhandledCount - 1);
            ForgetUnhandled();
            throw new BhvException(ErrorCode.Unhandled, describe() + (others > 0 ? $" (and {others} more)" : ""),
                cause);
        }

        public void ForgetUnhandled() => (_describeUnhandled, _unhandledCause, _unhandledCount) = (null, null, 0);

        // The text is made later, because an exception's Message is the game's code too.
        private void Keep(Func<string> describe, Exception? cause)
        {
            if (_unhandledCount++ == 0) (_describeUnhandled, _unhandledCause) = (describe, cause);
        }
    }
}
