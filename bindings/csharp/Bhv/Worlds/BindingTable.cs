using System;
using System.Buffers;
using System.Collections.Generic;
using System.Linq;
using Bhv.Interop;

namespace Bhv
{
    // Something of the game's to which the runtime has a pointer.
    internal abstract class Binding
    {
        public virtual void Release()
        {
        }
    }

    // One that a static callback finds by its `user`.
    internal abstract class CalledBinding : Binding
    {
        private readonly UserData _user;

        protected CalledBinding() => _user = new UserData(this);

        public IntPtr User => _user.Pointer;

        public override void Release() => _user.Dispose();
    }

    // The memory cannot move or be collected until it is released.
    internal sealed class InputBinding : Binding
    {
        private MemoryHandle _pin;

        public InputBinding(MemoryHandle pin, Array? copy) => (_pin, Copy) = (pin, copy);

        public unsafe byte* First => (byte*)_pin.Pointer;

        // The memory, if it is the world's own.
        public Array? Copy { get; }

        public override void Release() => _pin.Dispose();
    }

    // An action and an `extern fn` that are spelled alike have the same id, and a reload can turn one into the other.
    internal enum BindingSort
    {
        Input,
        Action,
        Function,
        Router,
    }

    // Keeps each binding for as long as the runtime can use it. During a reload, the old program still uses the
    // bindings that are replaced for the new one.
    internal sealed class BindingTable
    {
        private readonly List<Binding> _madeForReload = new();
        private Dictionary<(BindingSort Sort, ulong Id), Binding> _byId = new();
        private Dictionary<(BindingSort Sort, ulong Id), Binding>? _beforeReload;

        public bool IsReloading => _beforeReload != null;

        public List<AsyncBinding> Async { get; private set; } = new();

        public Binding? Find(BindingSort sort, ulong id) => _byId.GetValueOrDefault((sort, id));

        public void Set(BindingSort sort, ulong id, Binding binding)
        {
            Binding? old = Find(sort, id);
            _byId[(sort, id)] = binding;
            if (IsReloading) _madeForReload.Add(binding);
            else old?.Release();
            if (binding is AsyncBinding) ListAsync();
        }

        public void BeginReload() => _beforeReload = new(_byId);

        // The program is null if the reload has failed. Otherwise the runtime has forgotten what it does not declare.
        public void EndReload(Declarations? program)
        {
            Binding[] all = _beforeReload!.Values.Concat(_madeForReload).ToArray();
            if (program == null)
            {
                _byId = _beforeReload;
            }
            else
            {
                KeepOnly(BindingSort.Input, program.Inputs);
                KeepOnly(BindingSort.Action, program.Actions);
                KeepOnly(BindingSort.Function, program.Functions);
            }
            foreach (Binding unused in all.Except(_byId.Values)) unused.Release();
            _beforeReload = null;
            _madeForReload.Clear();
            ListAsync();
        }

        public void ReleaseAll()
        {
            foreach (Binding binding in _byId.Values) binding.Release();
            _byId.Clear();
            ListAsync();
        }

        private void KeepOnly(BindingSort sort, IEnumerable<Declared> declared)
        {
            IEnumerable<ulong> bound = _byId.Keys.Where(key => key.Sort == sort).Select(key => key.Id);
            foreach (ulong id in bound.Except(declared.Select(each => each.Id)).ToArray()) _byId.Remove((sort, id));
        }

        // By name, so that the order in which actions start does not depend on the order in which they were bound.
        private void ListAsync() =>
            Async = _byId.Values.OfType<AsyncBinding>()
                .OrderBy(each => each.Action.Found.Spelling, StringComparer.Ordinal).ToList();
    }
}
