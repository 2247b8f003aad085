using System;
using Bhv.Interop;

namespace Bhv
{
    /// <summary>Picks a field of a row, as in <c>(ref Guard guard) => ref guard.Health</c>.</summary>
    public delegate ref T FieldOf<TRow, T>(ref TRow row);

    public sealed unsafe partial class World
    {
        /// <summary>
        /// Makes agents read an input from the game's array, each at its row. The world keeps the array alive and
        /// pinned until the input is bound again. So bind it again after <c>Array.Resize</c>.
        /// </summary>
        public void BindInput<T>(Input<T> input, T[] column) where T : unmanaged =>
            BindInput(input, new ReadOnlyMemory<T>(column ?? throw new ArgumentNullException(nameof(column))));

        /// <summary>The same for a part of an array, or for other memory.</summary>
        public void BindInput<T>(Input<T> input, ReadOnlyMemory<T> column)
            where T : unmanaged => BindColumn(input, column, 0, null);

        /// <summary>The same for one field in an array of structs.</summary>
        public void BindInput<TRow, T>(Input<T> input, TRow[] rows, FieldOf<TRow, T> field)
            where TRow : unmanaged where T : unmanaged
        {
            TRow sample = default;
            long offset;
            fixed (T* picked = &field(ref sample)) offset = (byte*)picked - (byte*)&sample;
            if (offset < 0 || offset > sizeof(TRow) - sizeof(T))
                throw new ArgumentException("it must give a field of the row", nameof(field));
            BindColumn(input, new ReadOnlyMemory<TRow>(rows ?? throw new ArgumentNullException(nameof(rows))),
                (int)offset, null);
        }

        /// <summary>
        /// Copies the values of all rows into the world, for memory that cannot stay bound. Call it whenever they have
        /// changed. It allocates only when there are more rows than before.
        /// </summary>
        public void CopyInput<T>(Input<T> input, ReadOnlySpan<T> column) where T : unmanaged
        {
            using Access world = Enter();
            Resolution found = Resolve(input);
            var kept = _bindings.IsReloading ? null : _bindings.Find(BindingSort.Input, found.Id) as InputBinding;
            if (kept?.Copy is not T[] copy || copy.Length < column.Length)
            {
                copy = new T[Math.Max(column.Length, 2 * (kept?.Copy?.Length ?? 0))];
                BindColumn(input, new ReadOnlyMemory<T>(copy, 0, column.Length), 0, copy);
            }
            else
            {
                world.Check(Native.bhv_bind_input(world, found.Found.Spelling, kept.First, (nuint)sizeof(T),
                    (uint)column.Length));
            }
            column.CopyTo(copy);
        }

        /// <summary>Gives all rows the default that the program declares for the input.</summary>
        public void BindDefault<T>(Input<T> input) where T : unmanaged
        {
            using Access world = Enter();
            Resolution found = Resolve(input);
            world.Check(Native.bhv_bind_default(world, found.Found.Spelling));
            _bindings.Set(BindingSort.Input, found.Id, new InputBinding(default, null));
        }

        /// <summary>The same for every input that has a default and is not bound yet.</summary>
        public void BindDefaults()
        {
            using Access world = Enter();
            world.Check(Native.bhv_bind_defaults(world));
        }

        /// <summary>
        /// Promises that only these rows have changed since the last tick, so that the next one looks at no other
        /// sleeping agent. An agent whose row is left out misses the change.
        /// </summary>
        public void SetChangedRows(ReadOnlySpan<int> rows)
        {
            using Access world = Enter();
            fixed (int* first = &rows.Start()) world.Check(Native.bhv_set_changed_rows(world, first, rows.Length));
        }

        private void BindColumn<TRow>(Symbol input, ReadOnlyMemory<TRow> rows, int offset, Array? copy)
            where TRow : unmanaged
        {
            using Access world = Enter();
            Resolution found = Resolve(input);
            var binding = new InputBinding(rows.Pin(), copy);
            Install(world, BindingSort.Input, found.Id, binding, Native.bhv_bind_input(
                world, found.Found.Spelling, binding.First + offset, (nuint)sizeof(TRow), (uint)rows.Length));
        }

        internal void Install(Access world, BindingSort sort, ulong id, Binding binding, ErrorCode outcome)
        {
            if (outcome != ErrorCode.None) binding.Release();
            world.Check(outcome);
            _bindings.Set(sort, id, binding);
        }
    }
}
