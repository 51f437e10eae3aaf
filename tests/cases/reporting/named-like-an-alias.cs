// Shade.Dark names the aliased type, so the getter does not call itself.
using Shade = Cases.Reporting.NamedLikeAnAlias.Colour;

namespace Cases.Reporting.NamedLikeAnAlias;

public sealed class Colour
{
    public static readonly Colour Dark = new();
}

public sealed class Wall
{
    public Shade Shade => Shade.Dark;
}

public static class Drive
{
    public static void Run()
    {
        _ = new Wall().Shade;
    }
}
