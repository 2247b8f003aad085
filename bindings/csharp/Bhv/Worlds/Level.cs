using System;
using Bhv.Interop;

namespace Bhv
{
    /// <summary>
    /// Gives the next node and the length of the path between two nodes, all by their keys, or null for no path.
    /// </summary>
    public delegate (int NextHop, float Length)? Router(int from, int to);

    /// <summary>A node of a level.</summary>
    public readonly struct LevelNode
    {
        /// <summary>Describes a node.</summary>
        /// <param name="key">The game's own number for it, up to 268,435,455.</param>
        /// <param name="position">Where it is.</param>
        /// <param name="tags">Results of <see cref="BhvProgram.FindTag"/>, combined with <c>|</c>.</param>
        /// <param name="name">Which of the network's named nodes it is, such as "Level.exit".</param>
        public LevelNode(int key, Vec3 position, ulong tags = 0, string? name = null) =>
            (Plain, Name) = (new NativeNode { Key = key, Position = position, Tags = tags }, name);

        internal NativeNode Plain { get; }

        internal string? Name { get; }
    }

    /// <summary>A link of a level.</summary>
    public readonly struct LevelLink
    {
        private readonly int _from, _to, _isOneWay;

        /// <summary>Joins the nodes with these keys.</summary>
        public LevelLink(int from, int to, bool isOneWay = false) =>
            (_from, _to, _isOneWay) = (from, to, isOneWay ? 1 : 0);
    }

    /// <summary>
    /// What the game gives to an <c>extern network</c>. It stays through loads, restores and reloads.
    /// </summary>
    public sealed unsafe class Level
    {
        private readonly World _world;
        private readonly string _network;

        internal Level(World world, string network) => (_world, _network) = (world, network);

        /// <summary>Replaces all nodes and links.</summary>
        public void Set(ReadOnlySpan<LevelNode> nodes, ReadOnlySpan<LevelLink> links = default) =>
            Fill(nodes, links, replaces: true);

        /// <summary>Adds nodes and links. A node whose key is there already is changed, and keeps its links.</summary>
        public void Add(ReadOnlySpan<LevelNode> nodes, ReadOnlySpan<LevelLink> links = default) =>
            Fill(nodes, links, replaces: false);

        /// <summary>Removes links, and nodes with all their links. What is not there is ignored.</summary>
        public void Remove(ReadOnlySpan<int> keys, ReadOnlySpan<LevelLink> links = default)
        {
            using World.Access world = _world.Enter();
            fixed (int* key = &keys.Start())
            fixed (LevelLink* link = &links.Start())
            {
                world.Check(Native.bhv_level_remove(world, _network, key, keys.Length, link, links.Length));
            }
        }

        /// <summary>The node with this key, whether or not the level has it now.</summary>
        public NodeId GetNode(int key)
        {
            using World.Access world = _world.Enter();
            if (Native.bhv_level_node(world, _network, key) is > 0 and uint node) return new(node);
            throw new BhvException(
                ErrorCode.NotFound, $"the program has no extern network `{_network}` that can have the key {key}");
        }

        /// <summary>The key of a level's node.</summary>
        public int GetKey(NodeId node)
        {
            using World.Access world = _world.Enter();
            world.Check(Native.bhv_level_key(world, node.Value, out int key));
            return key;
        }

        /// <summary>
        /// Lets the game answer <c>next_hop</c> and <c>path_length</c> in place of the links, or with null no longer.
        /// The router cannot use the world. If it throws, there is no path, and the tick reports the exception.
        /// </summary>
        public void SetRouter(Router? router)
        {
            using World.Access world = _world.Enter();
            var binding = new RouterBinding(_world, router);
            IntPtr route = router == null ? IntPtr.Zero : Callbacks.Route;
            _world.Install(world, BindingSort.Router, Native.bhv_id_of(_network), binding,
                Native.bhv_level_set_router(world, _network, route, binding.User, 0));
        }

        private void Fill(ReadOnlySpan<LevelNode> nodes, ReadOnlySpan<LevelLink> links, bool replaces)
        {
            using World.Access world = _world.Enter();
            using var texts = new NativeTexts();
            LevelNode[] given = nodes.ToArray();
            var plain = new NativeNode[nodes.Length];
            for (int index = 0; index < plain.Length; ++index)
            {
                plain[index] = given[index].Plain;
                plain[index].Name = texts.Add(given[index].Name);
            }
            fixed (NativeNode* node = plain)
            fixed (LevelLink* link = &links.Start())
            {
                world.Check(replaces
                    ? Native.bhv_level_set(world, _network, node, plain.Length, link, links.Length)
                    : Native.bhv_level_add(world, _network, node, plain.Length, link, links.Length));
            }
        }
    }

    internal sealed class RouterBinding : CalledBinding
    {
        private readonly World _world;
        private readonly Router? _router;

        public RouterBinding(World world, Router? router) => (_world, _router) = (world, router);

        public unsafe bool Invoke(NativeRoute* route)
        {
            _world.IsRouting = true;
            try
            {
                (int, float)? path = _router!(route->From, route->To);
                (route->NextHop, route->Length) = path.GetValueOrDefault();
                return path.HasValue;
            }
            catch (Exception exception)
            {
                _world.Listeners.Report("a router", exception);
                return false;
            }
            finally
            {
                _world.IsRouting = false;
            }
        }
    }
}
