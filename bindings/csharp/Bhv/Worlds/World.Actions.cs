using System;
using System.Collections.Generic;
using Bhv.Interop;

namespace Bhv
{
    public sealed unsafe partial class World
    {
        internal List<AsyncBinding> AsyncBindings => _bindings.Async;

        /// <summary>Binds an action to an async method, whose outcome may have a result or a reason.</summary>
        public void BindAction<TArgs, TResult, TReason>(
            AgentAction<TArgs, TResult, TReason> action, Func<Run, TArgs, ActionTask<Outcome<TResult, TReason>>> method)
            where TArgs : unmanaged where TResult : unmanaged where TReason : unmanaged =>
            BindAsync(action, NotNull(method), outcome => outcome);

        /// <summary>Binds an action to an async method that returns whether it has succeeded.</summary>
        public void BindAction<TArgs, TResult, TReason>(
            AgentAction<TArgs, TResult, TReason> action, Func<Run, TArgs, ActionTask<bool>> method)
            where TArgs : unmanaged where TResult : unmanaged where TReason : unmanaged =>
            BindAsync(action, NotNull(method), hasSucceeded => hasSucceeded ? Answer.Success : Answer.Failure);

        /// <summary>Binds an action to an async method. The action succeeds when the method ends.</summary>
        public void BindAction<TArgs, TResult, TReason>(
            AgentAction<TArgs, TResult, TReason> action, Func<Run, TArgs, ActionTask> method)
            where TArgs : unmanaged where TResult : unmanaged where TReason : unmanaged
        {
            NotNull(method);
            BindAsync(action, (run, arguments) => method(run, arguments).Inner, _ => Answer.Success);
        }

        /// <summary>The same for an action without parameters.</summary>
        public void BindAction<TResult, TReason>(
            AgentAction<None, TResult, TReason> action, Func<Run, ActionTask<Outcome<TResult, TReason>>> method)
            where TResult : unmanaged where TReason : unmanaged => BindAction(action, WithoutArguments(method));

        /// <summary>The same for an action without parameters.</summary>
        public void BindAction<TResult, TReason>(
            AgentAction<None, TResult, TReason> action, Func<Run, ActionTask<bool>> method)
            where TResult : unmanaged where TReason : unmanaged => BindAction(action, WithoutArguments(method));

        /// <summary>The same for an action without parameters.</summary>
        public void BindAction<TResult, TReason>(
            AgentAction<None, TResult, TReason> action, Func<Run, ActionTask> method)
            where TResult : unmanaged where TReason : unmanaged => BindAction(action, WithoutArguments(method));

        /// <summary>
        /// Binds an action as events: the game takes its starts and cancels in batches, and ends the runs itself.
        /// </summary>
        /// <param name="action">The action.</param>
        /// <param name="keepRunning">
        /// The game saves and rolls back its own state for the runs, so a load or a restore neither cancels nor starts
        /// any.
        /// </param>
        public ActionQueue<TArgs, TResult, TReason> BindEvents<TArgs, TResult, TReason>(
            AgentAction<TArgs, TResult, TReason> action, bool keepRunning = false)
            where TArgs : unmanaged where TResult : unmanaged where TReason : unmanaged
        {
            using Access world = Enter();
            Resolution found = ResolveAction<QueueBinding>(action);
            Install(world, BindingSort.Action, found.Id, new QueueBinding(),
                Native.bhv_bind_events(world, found.Found.Spelling, keepRunning ? Native.KeepRunning : 0));
            return new ActionQueue<TArgs, TResult, TReason>(this, found);
        }

        /// <summary>
        /// Binds an action to a method that is called in each of the agent's turns, so it can end at once.
        /// </summary>
        /// <param name="action">The action.</param>
        /// <param name="poll">Is called until it answers something other than <see cref="Answer.Running"/>.</param>
        /// <param name="cancel">Is called if the run ends in any other way.</param>
        /// <param name="keepRunning">As for <see cref="BindEvents"/>.</param>
        /// <param name="independent">
        /// The methods touch only their own agent, so agents may take their turns in a faster order.
        /// </param>
        public void BindPolled<TArgs, TResult, TReason>(
            AgentAction<TArgs, TResult, TReason> action, Handler<TArgs, Outcome<TResult, TReason>> poll,
            CancelHandler? cancel = null, bool keepRunning = false, bool independent = false)
            where TArgs : unmanaged where TResult : unmanaged where TReason : unmanaged
        {
            using Access world = Enter();
            Resolution found = ResolveAction<CallbackBinding>(action);
            var binding = new CallbackBinding<TArgs, TResult, TReason>(this, found, NotNull(poll), cancel);
            uint flags = (keepRunning ? Native.KeepRunning : 0) | (independent ? Native.Independent : 0);
            IntPtr onCancel = cancel == null ? IntPtr.Zero : Callbacks.Cancel;
            Install(world, BindingSort.Action, found.Id, binding, Native.bhv_bind_action(
                world, found.Found.Spelling, Callbacks.Call, onCancel, binding.User, flags));
        }

        /// <summary>Binds an <c>extern fn</c>.</summary>
        /// <param name="function">The function.</param>
        /// <param name="method">Is called during the agent's turn.</param>
        /// <param name="independent">As for <see cref="BindPolled"/>.</param>
        public void BindFunction<TArgs, TResult>(
            ExternFunction<TArgs, TResult> function, Handler<TArgs, TResult> method, bool independent = false)
            where TArgs : unmanaged where TResult : unmanaged
        {
            NotNull(method);
            using Access world = Enter();
            Resolution found = Resolve(function);
            var binding = new CallbackBinding<TArgs, TResult, None>(this, found,
                (call, arguments) => Outcome.Success(method(call, arguments)), null);
            Install(world, BindingSort.Function, found.Id, binding, Native.bhv_bind_function(
                world, found.Found.Spelling, Callbacks.Call, binding.User, independent ? Native.Independent : 0));
        }

        /// <summary>Binds an <c>extern fn</c> that has no result.</summary>
        public void BindFunction<TArgs>(
            ExternFunction<TArgs, None> function, Handler<TArgs> method, bool independent = false)
            where TArgs : unmanaged
        {
            NotNull(method);
            BindFunction<TArgs, None>(function, (call, arguments) => { method(call, arguments); return default; },
                independent);
        }

        /// <summary>
        /// Ends runs of any actions with a success or a failure. It skips those that have ended already.
        /// </summary>
        /// <returns>How many it has ended.</returns>
        public int Finish(ReadOnlySpan<Ticket> runs, Answer answer)
        {
            using Access world = Enter();
            fixed (Ticket* first = &runs.Start())
            {
                world.Check(Native.bhv_finish_many(world, first, runs.Length, answer, out int ended));
                return ended;
            }
        }

        /// <summary>Ends one run. Returns false if it has ended already.</summary>
        public bool Finish(Ticket run, Answer answer) => Finish(new ReadOnlySpan<Ticket>(&run, 1), answer) == 1;

        /// <summary>Ends one run with a result or a reason. Returns false if it has ended already.</summary>
        public bool Finish<TArgs, TResult, TReason>(
            Ticket run, AgentAction<TArgs, TResult, TReason> action, Outcome<TResult, TReason> outcome)
            where TArgs : unmanaged where TResult : unmanaged where TReason : unmanaged
        {
            using Access world = Enter();
            return Finish(run, Resolve(action), outcome);
        }

        /// <summary>
        /// Ends a run with a <c>game</c> fault, as if its method had thrown. Returns false if it has ended already.
        /// </summary>
        public bool Fault(Ticket run, Exception cause)
        {
            using Access world = Enter();
            bool hasEnded = Finish(run, CallbackBinding.FaultAnswer);
            _listeners.OnThrow(run.Agent, cause, leadsToFault: hasEnded);
            return hasEnded;
        }

        internal bool Finish<TResult, TReason>(Ticket run, Resolution action, Outcome<TResult, TReason> outcome)
            where TResult : unmanaged where TReason : unmanaged
        {
            if (!outcome.HasValue) return Finish(run, outcome.Answer);
            var runs = new ReadOnlySpan<Ticket>(&run, 1);
            return 1 == (outcome.Answer == Answer.Success
                ? Finish(runs, Answer.Success, action, new ReadOnlySpan<TResult>(&outcome.Result, 1))
                : Finish(runs, Answer.Failure, action, new ReadOnlySpan<TReason>(&outcome.Reason, 1)));
        }

        internal int Finish<T>(ReadOnlySpan<Ticket> runs, Answer answer, Resolution action, ReadOnlySpan<T> values)
            where T : unmanaged
        {
            if (values.Length != runs.Length) throw new BhvException(ErrorCode.Argument, "each run needs one value");
            Layout layout = answer == Answer.Success ? action.Result : action.Reason;
            if (layout.Count == 0) return Finish(runs, answer);
            using Access world = Enter();
            fixed (Ticket* first = &runs.Start())
            fixed (T* value = &values.Start())
            fixed (Cell* cells = Scratch(runs.Length))
            {
                for (int index = 0; index < runs.Length; ++index) layout.Lend(value + index, cells + index);
                world.Check(Native.bhv_finish_many_with(world, first, runs.Length, answer, action.Id, cells,
                    out int ended));
                return ended;
            }
        }

        private static T NotNull<T>(T? method)
            where T : class => method ?? throw new ArgumentNullException(nameof(method));

        private static Func<Run, None, T> WithoutArguments<T>(Func<Run, T> method)
        {
            NotNull(method);
            return (run, _) => method(run);
        }

        private void BindAsync<TArgs, TResult, TReason, TReturn>(
            AgentAction<TArgs, TResult, TReason> action, Func<Run, TArgs, ActionTask<TReturn>> method,
            Func<TReturn, Outcome<TResult, TReason>> outcomeOf)
            where TArgs : unmanaged where TResult : unmanaged where TReason : unmanaged
        {
            using Access world = Enter();
            Resolution found = ResolveAction<AsyncBinding>(action);
            var binding = new AsyncBinding<TArgs, TResult, TReason, TReturn>(this, found, method, outcomeOf);
            Install(world, BindingSort.Action, found.Id, binding,
                Native.bhv_bind_events(world, found.Found.Spelling, 0));
        }

        // The runs that have started in one way would never hear of a cancel that comes in another.
        private Resolution ResolveAction<TBinding>(Symbol action) where TBinding : Binding
        {
            Resolution found = Resolve(action);
            return _bindings.Find(BindingSort.Action, found.Id) is null or TBinding ? found : throw new BhvException(
                ErrorCode.Argument, $"the action `{found.Found}` is already bound in another way");
        }
    }
}
