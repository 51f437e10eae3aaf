using System;
using System.Linq;
using System.Reflection;

/// <summary>What a method returns, or the name of what it throws.</summary>
sealed class GivesAttribute(object outcome) : Attribute
{
    readonly string _outcome = outcome.ToString();

    /// <summary>Prints and counts the claims that the real runtime does not bear out.</summary>
    public static int CountWrong()
    {
        int wrong = 0;
        foreach (var method in Assembly.GetExecutingAssembly().GetTypes().SelectMany(type => type.GetRuntimeMethods()))
        {
            if (method.GetCustomAttribute<GivesAttribute>() is not { } claim) continue;
            string actual;
            try { actual = method.Invoke(null, null).ToString(); }
            catch (TargetInvocationException failure) { actual = failure.InnerException.GetType().FullName; }
            if (actual == claim._outcome) continue;
            Console.WriteLine($"{method.DeclaringType}.{method.Name} gives {actual}, not {claim._outcome}");
            wrong++;
        }
        return wrong;
    }
}
