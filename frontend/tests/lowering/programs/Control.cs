using System;
using System.Collections.Generic;
using System.IO;

static class Control
{
    sealed class Log { public int Value; public void Add(int digit) => Value = Value * 10 + digit; }
    sealed class Step(Log log, int digit) : IDisposable { void IDisposable.Dispose() => log.Add(digit); public void Dispose() { } }
    sealed class Countdown(Log log)
    {
        public Countdown GetEnumerator() => this;
        public int Current { get; private set; } = 4;
        public bool MoveNext() => --Current > 0;
        public void Dispose() => log.Add(9);
    }
    abstract record Shape;
    sealed record Square(int Side) : Shape;
    sealed record Pair(Shape Left, Shape Right) : Shape;

    [Gives(25)] static int Loops() { int sum = 0; for (int i = 0, j = 9; ; i++, j--) { if (j < 0) break; if (i % 2 == 0) continue; sum += i; } return sum; }
    [Gives(3)] static int ContinueTests() { int n = 0; do { if (++n < 9) continue; } while (n < 3); return n; }
    [Gives(6)] static int Gotos() { int n = 0; goto test; body: n += 2; test: if (n < 5) goto body; return n; }
    [Gives(213)] static int GotoCase() { var log = new Log(); switch (2) { case 1: log.Add(1); goto default; default: log.Add(3); break; case 2: log.Add(2); goto case 1; } return log.Value; }
    [Gives(2)] static int TextSwitch() { string s = "b"; switch (s) { case null: return 0; case "a": return 1; case "b": case "c": return 2; } return 3; }
    [Gives(7)] static int SectionsShareVariables() { int n = 1; switch (n) { case 0: int kept; break; case 1: kept = 7; n = kept; break; } return n; }

    [Gives(12122)] static int FinallyOnEachWayOut() { var log = new Log(); for (int i = 0; ; i++) try { if (i == 2) break; log.Add(1); if (i == 0) continue; } finally { log.Add(2); } return log.Value; }
    [Gives(1)] static int ResultBeforeFinally() { int n = 1; try { try { return n; } finally { n = 2; } } finally { n = 3; } }
    [Gives(124)] static int Catches() { var log = new Log(); try { try { throw new EndOfStreamException(); } catch (FormatException) { log.Add(9); } catch (IOException) { log.Add(1); throw; } finally { log.Add(2); } } catch (Exception) when (log.Value == 0) { log.Add(3); } catch { log.Add(4); } return log.Value; }
    [Gives(1324)] static int Disposes() { var log = new Log(); using (new Step(log, 4)) { using Step a = new(log, 2), none = null, b = new(log, 3); log.Add(1); } return log.Value; }
    [Gives("System.NullReferenceException")] static int Null() { Log log = null; return log.Value; }
    [Gives("System.InvalidCastException")] static int BadCast() { object o = new Log(); return ((Square)o).Side; }
    [Gives("System.FormatException")] static int ThrowExpression() { Log log = null; return (log ?? throw new FormatException()).Value; }

    [Gives(123)] static int OverArray() { int n = 0; var all = new[] { 1, 2, 3 }; foreach (var digit in all) { n = n * 10 + digit; all = null; } return n; }
    [Gives(45)] static int OverList() { int n = 0; foreach (int digit in new List<int> { 4, 5 }) n = n * 10 + digit; return n; }
    [Gives(67)] static int OverInterface() { int n = 0; IEnumerable<int> all = new[] { 6, 7 }; foreach (int digit in all) n = n * 10 + digit; return n; }
    [Gives(89)] static int OverSpan() { int n = 0; Span<int> all = stackalloc int[] { 7, 8, 9 }; foreach (int digit in all[1..]) n = n * 10 + digit; return n; }
    [Gives(321)] static int OverPattern() { var log = new Log(); foreach (int digit in new Countdown(log)) log.Add(digit); return log.Value; }
    [Gives("System.InvalidOperationException")] static int ListChanges() { List<int> all = [1]; foreach (int n in all) all.Add(n); return 0; }

    static int Area(Shape shape) => shape switch
    {
        Square { Side: < 0 or > 9 } => -1,
        Square(var side) when side != 2 => side * side,
        Pair(Square a, not null) { Right: Square { Side: 1 } } => a.Side + 100,
        null => 0,
        _ => 7,
    };
    [Gives(118)] static int Patterns() => Area(new Square(3)) + Area(new Square(10)) + Area(new Square(2)) + Area(null) + Area(new Pair(new Square(3), new Square(1)));
    [Gives(142)] static int ListPatterns() { ReadOnlySpan<int> all = [1, 2, 3, 4]; return all is [var first, .. var middle, > 3 and var last] ? first * 100 + last * 10 + middle.Length : 0; }
    [Gives(5)] static int NegatedPattern() { object o = new Square(5); if (o is not Square square) return 0; return o as Pair == null ? square.Side : 1; }
    [Gives(2)] static int TuplePattern() { int a = 1, b = 0; return (a, b) switch { (0, _) => 1, (_, 0) => 2, _ => 3 }; }
}
