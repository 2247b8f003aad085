using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using Bhv;
using CampBhv;
using static Runner;

internal static class DataTests
{
    private enum OwnTrouble { Unknown, Blocked }

    private enum Swapped { Blocked, Unknown }

    public static void EveryTypeOfValueGoesThereAndBack()
    {
        using World world = CreateClerk(out Agent clerk);
        Equal(7 + 3 + 100, world.Get(clerk, Variables.Walked));
        Equal(TimeSpan.FromSeconds(2), (TimeSpan)world.Get(clerk, Variables.Rest));
        world.Set(clerk, Variables.Door, (Door)ulong.MaxValue);
        Equal((Door)ulong.MaxValue, world.Get(clerk, Variables.Door));
        world.Set(clerk, Variables.Orders,
            new ListOf3Order { Order.Dig(4, true), Order.Walk(new Vec3(1, 2, 3)), Order.Rest() });
        ListOf3Order orders = world.Get(clerk, Variables.Orders);
        True(orders[0].IsDig(out int depth, out bool wet) && depth == 4 && wet && !orders[0].IsRest());
        True(orders[1].IsWalk(out Vec3 to) && to == new Vec3(1, 2, 3));
        Equal("Dig Walk Rest", string.Join(" ", orders.Select(order => order.Tag)));
        Throws<InvalidOperationException>(() => orders.Add(default), "full");
        Equal("tower gate",
            string.Join(" ", world.GetItems(world.Get(clerk, Variables.Stops)).Select(world.Program.GetName)));
        Equal("Bär", world.Program.GetText(world.GetItems(world.GetItems(world.Get(clerk, Variables.Names))[1])[1]));
        Fails(ErrorCode.Type, "9 is no value", () => world.Set(clerk, Variables.Trouble, (Trouble)9));
    }

    public static void MessagesAndLogs()
    {
        using World world = CreateClerk(out Agent clerk);
        var seen = new List<string>();
        world.Logged += (agent, line) => seen.Add($"{agent == clerk} {line}");
        Agent player = world.Spawn(Kinds.Player);
        world.SetListening(player, true);
        world.Send(clerk, Messages.Report, new(Order.Dig(2, false), world.Program.FindString("Bär")), sender: player);
        world.Ticks();
        Saw("True Bär", seen);
        Equal("Report", world.PeekMessage(player));
        True(world.TryReceive(player, Messages.Report, out ReportArgs report, out Agent sender) && sender == clerk);
        True(report.Order.IsDig(out int depth, out _) && depth == 2 && world.Program.GetText(report.Text) == "seen");
        True(!world.TryReceive(player, Messages.Report, out _, out _));

        for (int count = 0; count < 300; ++count) world.Send(player, Messages.Hail);
        Fails(ErrorCode.Unhandled, "dropped the message `Hail`", () => world.Ticks());
        world.Dropped += (_, message) => seen.Add(message);
        world.DiscardMessage(player);
        world.Send(player, Messages.Hail);
        world.Send(player, Messages.Hail);
        world.Ticks();
        Saw("Hail", seen);
    }

    public static void BoardsAndGroups()
    {
        using World world = CreateClerk(out Agent clerk);
        BoardId intel = world.CreateBoard(Boards.Intel.BoardName);
        var (gate, well) = (world.Program.FindNode(Nodes.Camp.Gate), world.Program.FindNode(Nodes.Camp.Well));
        world.Set(intel, Boards.Intel.Alert, true);
        Equal((true, false),
            (world.Get(intel, Boards.Intel.Alert), world.Get(world.Program.FindBoard("Intel"), Boards.Intel.Alert)));
        world.Set(intel, Boards.Intel.Posts, well, new Mark(true, clerk, default));
        world.Set(intel, Boards.Intel.Posts, gate, default);
        True(world.GetKeys(intel, Boards.Intel.Posts).SequenceEqual(new[] { well, gate }));
        Equal(clerk, world.Get(intel, Boards.Intel.Posts, well).Who);
        world.Remove(intel, Boards.Intel.Posts, well);
        Equal(gate, world.GetKeys(intel, Boards.Intel.Posts).Single());
        world.Destroy(intel);
        Fails(ErrorCode.Stale, "", () => world.Get(intel, Boards.Intel.Alert));

        GroupId group = world.CreateGroup();
        True(group != world.Program.FindGroup(Groups.Squad));
        world.Join(clerk, group);
        world.Send(group, Messages.Hail);
        world.Ticks();
        Equal((clerk, 111), (world.GetMembers(group).Single(), world.Get(clerk, Variables.Walked)));
        world.Leave(clerk, group);
        Equal(0, world.GetMembers(group).Length);
        world.Destroy(group);
        Fails(ErrorCode.Stale, "", () => world.GetMembers(group));
    }

    public static void AskingAboutAgents()
    {
        using var camp = new Camp();
        World world = camp.World;
        var options = new SpawnOptions
        {
            Position = new Vec3(9, 1, 0),
            Network = Networks.Camp,
            Descriptors = new[] { Descriptors.Role.Sniper }
        };
        Agent guard = world.Spawn(Kinds.Guard, 3, options);
        world.Ticks();
        world.SetPace(guard, 4);
        world.SetPaused(guard, true);
        AgentInfo info = world.GetInfo(guard);
        Equal(("Guard", 2, 3, 4, "well", true, true),
            (info.Kind, info.Number, info.Row, info.Pace, world.Program.GetName(info.Node), info.IsPaused,
            info.IsAlive));
        Equal("Sniper", world.GetDescriptor(guard, Descriptors.Role.Root));
        world.Become(guard, Descriptors.Role.Root);
        Equal("Role", world.GetDescriptor(guard, "Role"));
        Equal("Behavior Patrol 0, State Walk 1, Action walk 2",
            string.Join(", ", world.GetActivities(guard).Select(each => $"{each.Kind} {each.Name} {each.Depth}")));
        Equal((true, false, Answer.Running),
            (world.IsDoing(guard, Actions.Walk), world.IsDoing(guard, Actions.Hide), world.GetOutcome(guard)));
        world.Use(guard, ScriptKind.Personality, Personalities.Idle);
        Equal(("Idle", null),
            (world.GetScript(guard, ScriptKind.Personality), world.GetScript(guard, ScriptKind.ParentScript)));
        world.AddTarget(guard, camp.Guards[0], 2);
        Equal((camp.Guards[0], 2f),
            world.GetTargets(guard).Select(target => (target.Agent, target.Importance)).Single());
        world.RemoveTarget(guard, camp.Guards[0]);
        Equal((0, 1L, Frame), (world.GetTargets(guard).Length, world.TickCount, world.Now));
    }

    public static void HandlesAreGoodKeys()
    {
        using World world = Create(Camp.Source);
        var makers = new Func<object>[]
        {
            () => world.Spawn(Kinds.Player), () => new Ticket(world.Spawn(Kinds.Player), 1, 0),
            () => world.CreateGroup(), () => world.CreateBoard("Intel"),
        };
        foreach (Func<object> make in makers)
            True(Enumerable.Range(0, 1000).Select(_ => make().GetHashCode()).Distinct().Count() > 990);
    }

    public static void Places()
    {
        using World world = CreateClerk(out Agent clerk);
        var (gate, well, tower) = (world.Program.FindNode("Camp.gate"), world.Program.FindNode("Camp.well"),
            world.Program.FindNode("Camp.tower"));
        world.PlaceAt(clerk, new Vec3(10, 4, 0), Networks.Camp, node => node != well);
        Equal(tower, world.GetInfo(clerk).Node);
        Throws<FormatException>(() => world.PlaceAt(clerk, default, Networks.Camp, _ => throw new FormatException()));
        world.Place(clerk, well);
        Equal(new Vec3(10, 0, 0), world.GetInfo(clerk).Position);
        world.MoveNode(tower, new Vec3(10, 5, 0));
        Equal((new Vec3(10, 5, 0), (well, 15f)), (world.GetPosition(tower), world.GetRoute(gate, tower)));
        world.SetLinkOpen(gate, well, false);
        Equal(default, world.GetRoute(gate, tower).NextHop);
    }

    public static void Levels()
    {
        using World world = Create(
            "extern network Level {\nnode way_out\ntag cover\n}\nvar spots: [node]\nagent A { spots = Level.cover }");
        Level level = world.GetLevel("Level");
        level.Set(new LevelNode[] { new(1, default), new(2, new Vec3(8, 0, 0), name: "Level.way_out") },
            new LevelLink[] { new(1, 2) });
        level.Add(new LevelNode[] { new(5, new Vec3(8, 6, 0), world.Program.FindTag("Level.cover")) },
            new LevelLink[] { new(2, 5, isOneWay: true) });
        Equal(5, level.GetKey(world.GetItems(world.Get<ListId<NodeId>>(world.Spawn("A"), "spots")).Single()));
        Equal((level.GetNode(2), 14f), world.GetRoute(level.GetNode(1), level.GetNode(5)));
        Equal(default, world.GetRoute(level.GetNode(5), level.GetNode(1)).NextHop);
        level.SetRouter((from, to) => (to, 100 * from));
        Equal((level.GetNode(5), 100f), world.GetRoute(level.GetNode(1), level.GetNode(5)));
        level.SetRouter((_, _) => ((int)world.TickCount, 0));
        Equal(default, world.GetRoute(level.GetNode(1), level.GetNode(5)).NextHop);
        Fails(ErrorCode.Unhandled, "a router cannot use the world", () => world.Ticks());
        level.SetRouter(null);
        level.Remove(new[] { 2 });
        Equal(default, world.GetRoute(level.GetNode(1), level.GetNode(5)).NextHop);
        Fails(ErrorCode.NotFound, "`Cave`", () => world.GetLevel("Cave"));
    }

    public static void NamesWorkWithoutGeneratedCode()
    {
        using World world = Create(Camp.Source);
        float[] fear = { 0 };
        world.BindInput("fear", fear);
        world.BindAction<int, int, OwnTrouble>("walk", async (run, steps) =>
        {
            await run.NextTick();
            return Outcome.Failure(OwnTrouble.Blocked);
        });
        world.BindEvents<None, None, None>("hide");
        Agent guard = world.Spawn("Guard");
        world.Ticks(2);
        var trouble = new Variable<OwnTrouble>("trouble");
        Equal(OwnTrouble.Blocked, world.Get(guard, trouble));
        Equal(1, world.Get<int>(guard, "trouble"));
        world.BindFunction<OwnPrice, int>("price",
            (_, price) => price.Count + (price.Mark.IsSure ? (int)price.Mark.At.Z : 0));
        Agent clerk = world.Spawn<OwnPrice>("Clerk", 0,
            new() { Count = 2, Mark = new() { IsSure = true, Who = guard, At = new Vector3(0, 0, 5) } });
        Equal(7, world.Get<int>(clerk, "walked"));

        Fails(ErrorCode.NotFound, "no variable `wakled`", () => world.Get<int>(guard, "wakled"));
        Fails(ErrorCode.Type, "System.Single cannot stand for `int` in `walked: int`",
            () => world.Get<float>(guard, "walked"));
        Fails(ErrorCode.Type, "other members for the enum `Trouble`", () => world.Get<Swapped>(guard, "trouble"));
        Fails(ErrorCode.Type, "cannot stand for", () => world.Get<int>(guard, "orders"));
        Fails(ErrorCode.Type, "cannot stand for", () => world.Spawn("Clerk", 0, (2, default(OwnMark))));
        Fails(ErrorCode.Type, "cannot stand for",
            () => world.Get<bool>(world.Program.FindBoard("Intel"), "Intel.posts"));
        Fails(ErrorCode.NotFound, "no board field `alert`", () => world.Get<bool>(default(BoardId), "alert"));
    }

    public static void GeneratedCodeRefusesAnotherProgram()
    {
        using World world =
            Create(Camp.Source.Replace("Unknown, Blocked", "Blocked, Unknown").Replace("depth: int", "depth: float"));
        Agent player = world.Spawn(Kinds.Player);
        Fails(ErrorCode.Type, "other members for the enum `Trouble`", () => world.BindEvents(Actions.Walk));
        Fails(ErrorCode.Type, "depth: float", () => world.Get(player, Variables.Orders));
    }

    public static void OddNamesFindTheirDeclarations()
    {
        using World world = Create(SourceOf("odd-names"));
        Agent agent = world.Spawn(OddNamesBhv.Kinds.Kinds_2, 0, new(1, 2));
        True(world.Get(agent, OddNamesBhv.Variables.Variables_2).IsOther());
        Equal(0, world.BindEvents(OddNamesBhv.Actions.開く).Take().Starts.Length);
        var (width, isOily, _) = new OddNamesBhv.ÖffneTürArgs(幅: 3, ölig: true, 0);
        Equal((3, true), (width, isOily));
        world.BindInput(OddNamesBhv.Inputs.Enums, new OddNamesBhv.System[1]);
    }

    public static void EveryDocCommentReachesTheEditor()
    {
        string written = File.ReadAllText(Path.ChangeExtension(typeof(DataTests).Assembly.Location, "xml"));
        foreach (string place in new[] { "member", "case", "field of a case", "field", "parameter" })
            Equal((place, true), (place, written.Contains($"On a {place}.")));
    }

    public static void Reflection()
    {
        using var program = BhvProgram.Load(Compile(Camp.Source));
        DeclaredField fear = program.Declarations.Inputs.Single();
        Equal(("fear", TypeKind.Float, 0.25f), (fear.Name, fear.Type.Kind, fear.GetDefault<float>()));
        DeclaredSignature walk = program.Declarations.Actions.Single(action => action.Name == "walk");
        Equal(("steps", null, "Blocked"),
            (walk.Parameters[0].Name, walk.Parameters[0].GetDefault<int>(), walk.Reason!.Members[1].Name));
        DeclaredField posts = program.Declarations.Types.Single(type => type.Name == "Intel").Fields[1];
        Equal((TypeKind.Node, 16), (posts.Key!.Kind, posts.Type.Fields[2].Offset));
    }

    private static World CreateClerk(out Agent clerk)
    {
        World world = Create(Camp.Source);
        world.BindFunction(Functions.Price,
            (_, price) => price.Count + (int)price.Mark.At.Z + (price.Mark.IsSure ? 100 : 0));
        clerk = world.Spawn(Kinds.Clerk, 0, new(7, new Mark(true, default, new Vec3(1, 2, 3))));
        return world;
    }

    private struct OwnMark
    {
        public bool IsSure;
        public Agent Who;
        public Vector3 At;
    }

    private struct OwnPrice
    {
        public int Count;
        public OwnMark Mark;
    }
}
