using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using Bhv;

// `Tests test ROOT` runs each public method of the classes named *Tests. `Tests play A B` plays the scripted game.
internal static class Runner
{
    private static readonly Dictionary<string, byte[]> s_compiled = new();

    public static Duration Frame { get; } = TimeSpan.FromMilliseconds(10);

    public static string Root { get; private set; } = "";

    public static string SourceOf(string name) => File.ReadAllText($"{Root}/bindings/csharp/Tests/programs/{name}.bhv");

    public static byte[] Compile(string source)
    {
        if (s_compiled.TryGetValue(source, out byte[]? known)) return known;
        File.WriteAllText("program.bhv", source);
        using var compiler = Process.Start(new ProcessStartInfo("bhv", "build program.bhv")
        {
            UseShellExecute = false,
            RedirectStandardError = true
        })!;
        string messages = compiler.StandardError.ReadToEnd();
        compiler.WaitForExit();
        return s_compiled[source] = compiler.ExitCode == 0
            ? File.ReadAllBytes("program.bhc")
            : throw new InvalidOperationException(messages);
    }

    public static World Create(string source)
    {
        using var program = BhvProgram.Load(Compile(source));
        return new World(program);
    }

    public static void Reload(
        this World world, string source, Action<Reset>? onReset = null, Action<World>? bind = null)
    {
        using var program = BhvProgram.Load(Compile(source));
        world.Reload(program, onReset, bind);
    }

    public static void Ticks(this World world, int count = 1)
    {
        for (int tick = 0; tick < count; ++tick) world.Tick(Frame);
    }

    public static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true);
    }

    public static string ErrorsPrintedBy(Action work)
    {
        var (console, printed) = (Console.Error, new StringWriter());
        Console.SetError(printed);
        try
        {
            work();
        }
        finally
        {
            Console.SetError(console);
        }
        return printed.ToString();
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
            throw new InvalidOperationException($"expected {expected}, but got {actual}");
    }

    public static void True(bool condition) => Equal(true, condition);

    // Also empties the list.
    public static void Saw(string expected, List<string> seen)
    {
        Equal(expected, string.Join("; ", seen));
        seen.Clear();
    }

    public static T Throws<T>(Action work, string words = "") where T : Exception
    {
        try
        {
            work();
        }
        catch (T exception) when (exception.Message.Contains(words))
        {
            return exception;
        }
        throw new InvalidOperationException($"expected a {typeof(T).Name}");
    }

    public static void Fails(ErrorCode code, string words, Action work) =>
        Equal(code, Throws<BhvException>(work, words).Code);

    private static int Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        if (arguments[0] == "play") return new ScriptedGame().Play(arguments[1], arguments[2]);
        Root = arguments[1];
        MethodInfo[] tests = typeof(Runner).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests"))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                ++failures;
                Console.WriteLine($"{test.DeclaringType}.{test.Name}: {failure.InnerException}");
            }
        }
        Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed");
        return failures == 0 && tests.Length > 0 ? 0 : 1;
    }
}
