// Reads one call from each line of standard input, makes it, and prints how it ended.

using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using System.Text.Json.Nodes;
using System.Threading;

static class Runner
{
    const int StackBytes = 256 << 20;
    const BindingFlags AnyMember = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    static void Main()
    {
        var thread = new Thread(() =>
        {
            while (Console.ReadLine() is { } line) Console.WriteLine(Call(JsonNode.Parse(line)));
        }, StackBytes);
        thread.Start();
        thread.Join();
    }

    static string Call(JsonNode job)
    {
        var method = Type.GetType((string)job["owner"], true).GetMethod((string)job["method"], AnyMember);
        var types = method.GetParameters().Select(parameter => parameter.ParameterType);
        if (!method.IsStatic) types = types.Prepend(method.DeclaringType);
        using var builder = new Arguments();
        var values = types.Zip(job["arguments"].AsArray(), builder.Build).ToArray();
        Watchdog.Reset();
        try
        {
            var (receiver, rest) = method.IsStatic ? (null, values) : (values[0], values[1..]);
            return "returns " + Show(method.Invoke(receiver, BindingFlags.DoNotWrapExceptions, null, rest, null));
        }
        catch (Watchdog.Stopped stopped) { return stopped.Message; }
        catch (Exception thrown) { return "throws " + thrown.GetType().FullName; }
    }

    static string Show(object value) => value switch
    {
        null => "null",
        ulong large => large.ToString(),
        IEnumerable items => "[" + string.Join(", ", items.Cast<object>().Select(Show)) + "]",
        _ => Convert.ToInt64(value).ToString(),
    };
}
