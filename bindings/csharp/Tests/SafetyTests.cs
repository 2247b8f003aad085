using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using Bhv;
using CampBhv;
using static Runner;

internal static class SafetyTests
{
    private const string Reader = "input level: int\nvar seen = 0\nagent A { every 1ms { seen = level } }";

    public static void InputsSurviveTheCollector()
    {
        using World world = Create(Reader);
        OnAnotherThread(() =>
            world.BindInput<Row, int>("level", new Row[] { default, new() { IsAwake = true, Level = 41 } },
            (ref Row row) => ref row.Level));
        Agent agent = world.Spawn("A", 1);
        Churn();
        Equal(41, Read(world, agent));

        int[] moved = new int[4];
        world.BindInput<int>("level", moved.AsMemory(2));
        Churn();
        moved[3] = 42;
        Equal(42, Read(world, agent));

        foreach (int rows in new[] { 2, 2, 50, 3 })
        {
            world.CopyInput<int>("level", Enumerable.Range(rows, rows).ToArray());
            Churn();
            Equal(rows + 1, Read(world, agent));
        }
        Fails(ErrorCode.Argument, "needs row 1", () => world.CopyInput<int>("level", new[] { 9 }));
        Fails(ErrorCode.Argument, "needs row 1", () => world.BindInput("level", Array.Empty<int>()));
        Throws<ArgumentException>(() => world.BindInput<Row, int>("level", new Row[2], (ref Row _) => ref moved[0]),
            "field of the row");
        Fails(ErrorCode.Argument, "negative", () => world.Spawn("A", -1));
        Equal(4, Read(world, agent));
    }

    public static void AFailedReloadKeepsTheOldBindings()
    {
        using World world = Create(Reader);
        OnAnotherThread(() => world.BindInput("level", new[] { 5 }));
        Agent agent = world.Spawn("A");
        string patched = "input bonus: int\n" + Reader.Replace("= level", "= level + bonus");
        Fails(ErrorCode.Unbound, "bonus",
            () => world.Reload(patched, bind: it => it.CopyInput<int>("level", new[] { 6 })));
        Throws<FormatException>(() => world.Reload(patched, bind: _ => throw new FormatException()));
        Churn();
        Equal(5, Read(world, agent));
        world.Reload(patched, bind: it => it.BindInput("bonus", new[] { 10 }));
        Churn();
        Equal(15, Read(world, agent));
    }

    public static void AReloadLetsGoOfTheInputsThatItRemoves()
    {
        using World world = Create(Reader);
        var column = new WeakReference(null);
        OnAnotherThread(() => world.BindInput("level", (int[])(column.Target = new int[1])));
        Collect();
        True(column.IsAlive);
        OnAnotherThread(() => world.Reload("agent A {}"));
        Collect();
        True(!column.IsAlive);
    }

    public static void LossesNeedAHandlerAndEnumsCannotChange()
    {
        using var camp = new Camp();
        camp.World.Set(camp.Guards[0], Variables.Rest, Frame);
        string patched = Camp.Source.Replace("var rest = 2s", "");
        byte[] save = camp.World.Save();
        Fails(ErrorCode.Loss, "rest", () => camp.World.Reload(patched));
        var seen = new List<string>();
        camp.World.Reload(patched, reset => seen.Add($"{reset.Kind} {reset.Name}"));
        Fails(ErrorCode.Loss, "rest", () => camp.World.Load(save));
        camp.World.Load(save, reset => seen.Add($"{reset.Kind} {reset.Name}"));
        Saw("Dropped rest; Dropped rest", seen);
        Fails(ErrorCode.Type, "`Trouble`",
            () => camp.World.Reload(patched.Replace("Unknown, Blocked", "Blocked, Unknown")));
    }

    public static void RollbackKeepsRunsThatTheGameRollsBack()
    {
        using World world = Create(Camp.Source);
        using var checkpoint = new Checkpoint();
        world.BindDefaults();
        var walks = world.BindEvents(Actions.Walk, keepRunning: true);
        world.BindEvents(Actions.Hide, keepRunning: true);
        Fails(ErrorCode.Argument, "in another way", () => world.BindPolled(Actions.Hide, (_, _) => Answer.Success));
        Fails(ErrorCode.Argument, "not been taken", () => world.Restore(checkpoint));
        Agent guard = world.Spawn(Kinds.Guard);
        world.Ticks();
        Ticket[] runs = walks.Take().Starts.ToArray();
        world.Take(checkpoint);
        ulong Play()
        {
            Equal(1, walks.Fail(runs, new[] { Trouble.Blocked }));
            world.Ticks();
            Equal((Trouble.Blocked, false),
                (world.Get(guard, Variables.Trouble), world.Finish(runs[0], Answer.Success)));
            return world.GetStateHash();
        }
        ulong hash = Play();
        world.Restore(checkpoint);
        Equal(hash, Play());
        Fails(ErrorCode.Argument, "one value", () => walks.Succeed(runs, Array.Empty<int>()));
    }

    public static void PolledActions()
    {
        using World world = Create(Camp.Source);
        var seen = new List<string>();
        Ticket hiding = default;
        world.BindDefaults();
        world.BindPolled(Actions.Walk, (call, steps) =>
        {
            seen.Add($"{call.IsFirst} {call.World.Get(call.Agent, Variables.Walked)}");
            return ++call.Scratch < steps ? Answer.Running : Outcome.Failure(Trouble.Blocked);
        }, independent: true);
        world.BindPolled(Actions.Hide, (call, _) =>
        {
            hiding = call.Ticket;
            return Answer.Pending;
        }, call => seen.Add("cancel"), independent: true);
        Agent guard = world.Spawn(Kinds.Guard);
        world.Ticks(4);
        Equal(Trouble.Blocked, world.Get(guard, Variables.Trouble));
        True(world.Finish(hiding, Answer.Success));
        world.Ticks(4);
        world.Dispose();
        Saw("True 0; False 0; True 0; False 0; cancel", seen);
    }

    public static void NoExceptionPassesThroughTheRuntime()
    {
        using World world = Create(Camp.Source);
        var thrown = new FormatException("sold out");
        world.BindFunction(Functions.Price, (_, _) => throw thrown);
        Agent clerk = world.Spawn(Kinds.Clerk, 0, default(ClerkArgs));
        Equal<Exception?>(thrown,
            Throws<BhvException>(() => world.Ticks(), "fault `game` at program.bhv:").InnerException);
        Equal((1L, false), (world.TickCount, world.IsAlive(clerk)));
        world.Faulted += _ => throw new FormatException("worse");
        world.Restart(clerk);
        Fails(ErrorCode.Unhandled, "a handler of Faulted has thrown: worse", () => world.Ticks());
        Throws<NotSupportedException>(() => world.Save(new MemoryStream(new byte[1])));
        world.Ticks();
    }

    public static void WhatIsGoneOrDamagedGivesAnError()
    {
        var program = BhvProgram.Load(Compile(Camp.Source));
        var world = new World(program);
        var checkpoint = new Checkpoint();
        var link = new DebugLink(world, port: 0);
        var walks = world.BindEvents(Actions.Walk);
        program.Dispose();
        Throws<ObjectDisposedException>(() => new World(program));
        Throws<ObjectDisposedException>(() => world.Reload(program));
        Agent player = world.Spawn(Kinds.Player);
        world.Take(checkpoint);
        world.Despawn(player);
        Fails(ErrorCode.Stale, "", () => world.Get(player, Variables.Walked));
        Fails(ErrorCode.Stale, "", () => world.Despawn(new Agent(ulong.MaxValue)));
        Fails(ErrorCode.NotSave, "", () => world.Load(default));
        Fails(ErrorCode.Corrupt, "", () => world.Load(world.Save().AsSpan(0, 100)));
        Fails(ErrorCode.NotBytecode, "", () => BhvProgram.Load(default));
        Fails(ErrorCode.NotFound, "", () => program.FindNode(null!));
        Fails(ErrorCode.NotFound, "", () => program.GetText(new StringId(uint.MaxValue)));
        Fails(ErrorCode.Argument, "negative", () => world.Tick(Duration.FromSeconds(-1)));
        world.Dispose();
        world.Dispose();
        link.Dispose();
        Throws<ObjectDisposedException>(() => world.IsAlive(player));
        Throws<ObjectDisposedException>(() => walks.Take());
        Throws<ObjectDisposedException>(() => link.Serve());
        True(program.FindNode("Camp.gate") != default);
        checkpoint.Dispose();
        Throws<ObjectDisposedException>(() => program.FindNode("Camp.gate"));
    }

    public static void CallbacksAreWhatIl2CppNeeds()
    {
        Type callbacks = typeof(World).Assembly.GetType("Bhv.Interop.Callbacks")!;
        var kept =
            (List<Delegate>)callbacks.GetField("s_kept", BindingFlags.NonPublic | BindingFlags.Static)!.GetValue(null)!;
        Equal(callbacks.GetFields().Length, kept.Count);
        foreach (Delegate function in kept)
        {
            CustomAttributeData mark = function.Method.CustomAttributes.Single();
            True(function.Method.IsStatic && mark.AttributeType.Name == "MonoPInvokeCallbackAttribute");
            Equal(function.GetType(), mark.ConstructorArguments[0].Value);
        }
    }

    public static void ASecondThreadIsRefused()
    {
        Exception? refusal = null;
        using World world = Create(Camp.Source);
        world.BindFunction(Functions.Price, (_, _) =>
        {
            OnAnotherThread(() => refusal = Throws<BhvException>(() => world.Ticks(), "another thread"));
            return 0;
        });
        world.Spawn(Kinds.Clerk, 0, default(ClerkArgs));
        OnAnotherThread(() => world.Ticks());
        Equal((true, 1L), (refusal != null, world.TickCount));
    }

    // Mono scans stacks conservatively, so it may keep a few.
    public static void ForgottenWorldsAreCollected()
    {
        var worlds = new List<WeakReference>();
        int cancels = 0;
        OnAnotherThread(() =>
        {
            while (worlds.Count < 20)
            {
                var world = new World(BhvProgram.Load(Compile(Camp.Source)));
                world.BindInput(Inputs.Fear, new float[1]);
                world.BindEvents(Actions.Hide);
                world.BindPolled(Actions.Walk, (_, _) => world.TickCount > 0 ? Answer.Running : Answer.Failure,
                    _ => ++cancels);
                world.Spawn(Kinds.Guard);
                world.Ticks();
                world.Take(new Checkpoint());
                worlds.Add(new WeakReference(world, trackResurrection: true));
            }
        });
        Collect();
        Equal((true, 0), (worlds.Count(world => world.IsAlive) < 5, cancels));
    }

    private static int Read(World world, Agent agent)
    {
        world.Ticks(2);
        return world.Get<int>(agent, "seen");
    }

    // This leaves no reference on the caller's stack.
    private static void OnAnotherThread(ThreadStart work)
    {
        var thread = new Thread(work);
        thread.Start();
        thread.Join();
    }

    // Moves what can be moved, and overwrites what has been freed.
    private static void Churn()
    {
        Collect();
        int[][] filler = Enumerable.Range(0, 100_000).Select(_ => new[] { -1, -1, -1 }).ToArray();
        Collect();
        GC.KeepAlive(filler);
    }

    private struct Row
    {
        public bool IsAwake;
        public int Level;
    }
}
