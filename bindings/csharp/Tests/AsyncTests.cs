using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Bhv;
using CampBhv;
using static Runner;

internal static class AsyncTests
{
    public static void AResultArrivesInTheTickInWhichTheMethodEnds()
    {
        using var camp = new Camp();
        camp.World.Ticks(2);
        Saw("walk 0", camp.Seen);
        camp.World.Ticks();
        Equal(2, camp.World.Get(camp.Guards[0], Variables.Walked));
        Equal("end 0", camp.Seen[0]);
    }

    public static void AFailureHasItsReason()
    {
        using var camp = new Camp(1, async (run, _) =>
        {
            await run.NextTick();
            return Outcome.Failure(Trouble.Blocked);
        });
        camp.World.Ticks(2);
        Equal(Trouble.Blocked, camp.World.Get(camp.Guards[0], Variables.Trouble));
        camp.World.BindAction(Actions.Walk, async (run, _) => await run.TryNextTick() && run.Row == 0);
        Agent other = camp.World.Spawn(Kinds.Guard, 1);
        camp.World.Ticks(2);
        True(camp.World.IsIn(other, States.Patrol.Hide));
    }

    public static void AllCancelsComeBeforeAnyStart()
    {
        using var camp = new Camp(2);
        camp.World.Ticks();
        camp.Fear[0] = camp.Fear[1] = 1;
        camp.World.Ticks();
        Saw("walk 0; walk 1; cancel 0; cancel 1; hide 0; hide 1", camp.Seen);
    }

    public static void EachWayToEndARunCancelsItAtOnce()
    {
        var ways = new Action<World, Agent>[]
        {
            (world, guard) => world.Stop(guard),
            (world, guard) => world.Restart(guard),
            (world, guard) => world.Despawn(guard),
            (world, _) => world.Dispose(),
            (world, _) => world.Reload(Camp.Source.Replace("walk(2)", "walk(3)"), _ => { }),
            (world, _) => world.Reload("agent Player {}", _ => { }),
        };
        foreach (var end in ways)
        {
            using var camp = new Camp();
            camp.World.Ticks();
            camp.World.SetRow(camp.Guards[0], 5);
            end(camp.World, camp.Guards[0]);
            Saw("walk 0; cancel 5", camp.Seen);
        }
    }

    public static void ARunStartsAgainAfterALoadAndARestore()
    {
        using var camp = new Camp();
        using var checkpoint = new Checkpoint();
        camp.World.Ticks();
        camp.World.Take(checkpoint);
        camp.World.Load(camp.World.Save());
        Saw("walk 0; cancel 0", camp.Seen);
        camp.World.Ticks();
        camp.World.Restore(checkpoint);
        Saw("walk 0; cancel 0", camp.Seen);
        camp.World.Ticks(3);
        Equal(2, camp.World.Get(camp.Guards[0], Variables.Walked));
    }

    public static void ARunGoesOnThroughAReload()
    {
        using var camp = new Camp();
        camp.World.Ticks();
        camp.World.Reload(Camp.Source.Replace("walked += steps", "walked += 10 * steps"));
        camp.World.Ticks(2);
        Equal(20, camp.World.Get(camp.Guards[0], Variables.Walked));
        True(!camp.Seen.Contains("cancel 0"));
    }

    public static void AReloadCanTurnAnActionIntoAFunctionAndBack()
    {
        const string WithAction = "action beep()\nagent A { do beep() }";
        var seen = new List<string>();
        using World world = Create(WithAction);
        world.BindAction<None, None>("beep", async run => seen.Add($"method {await run.TryNextTick()}"));
        world.Spawn("A");
        world.Ticks();
        world.Reload("extern fn beep()\nagent A { every 1ms { beep() } }", _ => { },
            it => it.BindFunction<None>("beep", (_, _) => seen.Add("function")));
        Saw("method False", seen);
        world.Ticks();
        Saw("function", seen);
        world.Reload(WithAction, _ => { }, it => it.BindPolled<None, None, None>("beep", (_, _) =>
        {
            seen.Add("poll");
            return Answer.Running;
        }));
        world.Ticks();
        Saw("poll", seen);
    }

    public static void AMethodCanDespawnOthersAndItself()
    {
        var seen = new List<string>();
        using var camp = new Camp(3, async (run, _) =>
        {
            try
            {
                seen.Add($"start {run.Row}");
                if (run.Row == 0) run.World.Despawn(run.World.GetAgents()[2]);
                await run.NextTick();
                foreach (Agent agent in run.World.GetAgents()) run.World.Despawn(agent);
                seen.Add($"resume {run.Row}");
                await run.NextTick();
                return Answer.Success;
            }
            finally
            {
                seen.Add($"leave {run.Row}");
            }
        });
        camp.World.Ticks(2);
        Saw("start 0; start 1; resume 0; leave 0; leave 1", seen);
    }

    public static void ACancelUnwindsNestedMethodsAndTheToken()
    {
        var seen = new List<string>();
        async ActionTask<int> Count(Run run, int depth)
        {
            try
            {
                if (depth > 0) return 1 + await Count(run, depth - 1);
                await run.NextTick();
                return 0;
            }
            finally
            {
                seen.Add($"{depth}");
            }
        }
        using var camp = new Camp(1, async (run, _) =>
        {
            run.Token.Register(() => seen.Add("token"));
            seen.Add($"counted {await Count(run, 2)}");
            return Outcome.Success(await Count(run, 1));
        });
        camp.World.Ticks(2);
        camp.World.Stop(camp.Guards[0]);
        Saw("0; 1; 2; counted 2; token; 0; 1", seen);
    }

    public static void ATaskResumesOnTheWorldsThread()
    {
        var source = new TaskCompletionSource<int>();
        int thread = 0;
        using var camp = new Camp(1, async (run, _) =>
        {
            int steps = await run.Wait(source.Task);
            thread = Environment.CurrentManagedThreadId;
            return Outcome.Success(steps);
        });
        camp.World.Ticks(3);
        var other = new Thread(() => source.SetResult(7));
        other.Start();
        other.Join();
        Equal(0, thread);
        camp.World.Ticks();
        Equal((Environment.CurrentManagedThreadId, 7), (thread, camp.World.Get(camp.Guards[0], Variables.Walked)));
    }

    public static void ATaskThatOutlivesItsRunSeesItCancelled()
    {
        var runs = new List<Run>();
        using var camp = new Camp(1, async (run, _) =>
        {
            runs.Add(run);
            await run.NextTick();
            return Answer.Success;
        });
        camp.World.Ticks();
        camp.World.Restart(camp.Guards[0]);
        camp.World.Ticks();
        Equal("(True, True) (False, False)",
            string.Join(" ", runs.Select(run => (run.IsCancelled, run.Token.IsCancellationRequested))));
    }

    // Random delays and cancels, against a sorted list.
    public static void DelaysEndInTheOrderOfTheirTimes()
    {
        var random = new Random(1);
        var waits = new List<(long Due, int Row)>();
        int resumed = 0;
        using var camp = new Camp(64, async (run, _) =>
        {
            Duration delay = TimeSpan.FromMilliseconds(5 * random.Next(1, 20));
            var own = (Due: run.World.Now.Microseconds + delay.Microseconds, run.Row);
            waits.Add(own);
            bool isDue = await run.TryDelay(delay);
            long now = run.World.Now.Microseconds + run.World.DeltaTime.Microseconds;
            if (isDue) Equal(waits.OrderBy(wait => wait.Due).First(), own);
            if (isDue) True(own.Due <= now && own.Due > now - Frame.Microseconds);
            waits.Remove(own);
            resumed += isDue ? 1 : 0;
            return Answer.Success;
        });
        for (int tick = 0; tick < 200; ++tick)
        {
            camp.World.Restart(camp.Guards[random.Next(64)]);
            camp.World.Ticks();
        }
        True(resumed > 1000);
    }

    public static void AnExceptionBecomesAFaultThatKeepsIt()
    {
        var thrown = new FormatException("no path");
        using var camp = new Camp(2, async (run, _) =>
        {
            if (run.Row == 0) await run.NextTick();
            throw thrown;
        });
        var faults = new List<Fault>();
        int heard = 0;
        camp.World.Faulted += faults.Add;
        camp.World.Threw += (_, exception) => heard += exception == thrown ? 1 : 0;
        camp.World.Ticks(2);
        Equal((2, 2), (faults.Count, heard));
        True(faults.All(fault => fault.Name == "game" && fault.Exception == thrown &&
            !camp.World.IsAlive(fault.Agent)));
        True(faults[0].ToString().Contains("program.bhv:") && faults[0].ToString().EndsWith(": no path"));
    }

    public static void AnExceptionThatStopsNoAgentIsPrinted()
    {
        using var camp = new Camp(2, async (run, _) =>
        {
            await run.NextTick();
            throw new FormatException($"row {run.Row}");
        });
        var faults = new List<Fault>();
        camp.World.Faulted += faults.Add;
        camp.World.Ticks();
        camp.Fear[1] = 1;
        string printed = ErrorsPrintedBy(() => camp.World.Ticks(2));
        Equal((1, camp.Guards[0]), (faults.Count, faults[0].Agent));
        True(printed.Contains("row 1") && !printed.Contains("row 0"));
    }

    public static void AnExceptionIsPrintedIfItsAgentOrItsWorldEndsFirst()
    {
        using var camp = new Camp(2, (run, _) =>
        {
            if (run.Row == 0) run.World.Despawn(run.Agent);
            throw new FormatException($"row {run.Row}");
        });
        camp.World.Ticks();
        string printed = ErrorsPrintedBy(camp.Dispose);
        True(printed.Contains("row 0") && printed.Contains("row 1"));
    }

    public static void MisuseIsAFault()
    {
        static async ActionTask Pause(Run run) => await run.NextTick();
        static async Task Ordinary(Run run) => await run.NextTick();
        static async ActionTask Twice(ActionTask task)
        {
            await task;
            await task;
        }
        static async ActionTask Both(Run run)
        {
            ActionTask first = Pause(run);
            await Pause(run);
            await first;
        }
        static ActionTask After(Action work)
        {
            work();
            return default;
        }
        var mistakes = new (string Words, Func<Run, ActionTask> Method)[]
        {
            ("one thing at a time", Both),
            ("only once", run => Twice(Pause(run))),
            ("returns an ActionTask", run => run.Wait(Ordinary(run))),
            ("Tick cannot be called", run => After(() => run.World.Ticks())),
            ("Dispose cannot be called", run => After(run.World.Dispose)),
        };
        foreach (var (words, method) in mistakes)
        {
            using var camp = new Camp();
            camp.World.BindAction(Actions.Walk, (run, _) => method(run));
            Fails(ErrorCode.Unhandled, words, () => camp.World.Ticks(2));
        }
    }

    public static void AMethodThatIgnoresItsCancelIsReported()
    {
        Run kept = default;
        using var camp = new Camp(2, async (run, _) =>
        {
            kept = run;
            while (await run.TryNextTick() || run.Row == 0) { }
            throw new FormatException("in cleanup");
        });
        camp.World.Ticks();
        camp.World.Stop(camp.Guards[0]);
        Fails(ErrorCode.Unhandled, "goes on waiting", () => camp.World.Ticks());
        Fails(ErrorCode.Unhandled, "in cleanup", camp.Dispose);
        Throws<InvalidOperationException>(() => _ = kept.Row, "has ended");
        Throws<ObjectDisposedException>(() => camp.World.Ticks());
    }
}
